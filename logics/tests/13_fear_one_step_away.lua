-- Off the youth's cell, fear is low until the enemy's strongholds are first counted.
local describe = require "describe"
local ground = require "ground"
local lords = require "lords"
local same = ground.same

local prince = world.get "prince"
ground.order(prince, "move")
same(prince.location, world.cell { 14, 42 })
local fear = lords.fear(prince.location)
same(fear, 98)
same(describe.fear(fear), require("words").band(6, "faint", "bitter"))
same(lords.courage(prince), 7)
