-- The challenge shows its odds, which soldiers improve.
local maren = assert(world.get "maren")
assert(not game.order(maren, "attack"), "no enemy is ahead")
maren.location = world.cell { 12, 4 }

local function odds()
  for _, offer in ipairs(game.offers(maren)) do
    if offer.verb == "attack" then return tonumber(offer.hint:match "(%d+)%%") end
  end
end

assert(odds() < 10)
maren.warriors.total = 3000
assert(odds() > 70)
