-- Section 13: the first landmark within three cells, or else the third cell, unless it is like his own.
local describe = require "describe"
local ground = require "ground"
local at, same = ground.at, ground.same

local lord = ground.lord()
at(0, -4).terrain = "tower"
same(describe.prospect(lord), nil)
at(0, -3).flags = { "domain" }
same(describe.prospect(lord), at(0, -3))
at(0, -3).flags, at(0, -3).area = {}, world.spawn { name = "Farreach", logics = { "area_info" } }
same(describe.prospect(lord), at(0, -3))
at(0, -2).terrain = "keep"
same(describe.prospect(lord), at(0, -2))
at(0, -1).terrain = "forest"
same(describe.prospect(lord), at(0, -1))
at(0, 0).terrain = "forest"
same(describe.prospect(lord), nil)
