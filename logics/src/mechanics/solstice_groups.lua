local lords = require "lords"
local words = require "words"

---@param members Object[]
---@param leader Object?
local function gather(members, leader)
  for _, member in ipairs(members) do
    member.lord.leader = member ~= leader and leader or nil
  end
end

---@param self Logic
---@param lord Object
---@param leader Object?
---@return string?
local function cannot_follow(self, lord, leader)
  if lord.lord.leader then return words.fill("{name} must first leave {his} group.", lord) end
  local beside = leader and leader ~= lord and leader.location == lord.location and lords.is_present(leader)
  if not leader or not beside or leader.controller ~= lord.controller then return "There is nobody here to follow." end
  if leader.lord.loyalty ~= lord.lord.loyalty then return words.fill("{name} serves another cause.", leader) end
  if leader.lord.leader then return words.fill("{name} is a follower {him}self.", leader) end
  if #lords.followers(leader) >= self.max_followers then return "That group is full." end
end

---@param _ Logic
---@param order Message
local function must_follow(_, order)
  if not order.who.lord.leader then order:refuse(words.fill("{name} follows nobody.", order.who)) end
end

return logic {
  doc = "Lords travel together, behind one leader.",
  mechanic = "groups",
  data = { max_followers = field.int { default = 32, min = 1 } },
  on = {
    died = function(_, msg)
      local followers = lords.followers(msg.who)
      msg.who.lord.leader = nil
      gather(followers, followers[1])
    end,
  },
  orders = {
    follow = {
      label = "Follow",
      key = "J",
      with = "lord",
      fields = { leader = field.object { with = "lord", label = "Follow whom?" } },
      check = function(self, order)
        local reason = cannot_follow(self, order.who, order.leader)
        if reason then order:refuse(reason) end
      end,
      run = function(_, order)
        gather({ order.who, table.unpack(lords.followers(order.who)) }, order.leader)
        lords.tell(order.who, "{name} follows {leader}.", { leader = order.leader.name })
      end,
    },
    leave = {
      label = "Leave the group",
      key = "L",
      with = "lord",
      check = must_follow,
      run = function(_, order) order.who.lord.leader = nil end,
    },
    lead = {
      label = "Take the lead",
      key = "K",
      with = "lord",
      check = must_follow,
      run = function(_, order)
        local old = order.who.lord.leader
        gather({ old, table.unpack(lords.followers(old)) }, order.who)
      end,
    },
    disband = {
      label = "Disband",
      key = "D",
      with = "lord",
      check = function(_, order)
        if #lords.followers(order.who) == 0 then order:refuse(words.fill("Nobody follows {name}.", order.who)) end
      end,
      run = function(_, order) gather(lords.followers(order.who), nil) end,
    },
  },
}
