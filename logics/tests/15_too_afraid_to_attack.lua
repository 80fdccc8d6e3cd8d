-- With the youth dead, a timid lord far from the prince has no courage.
local ground = require "ground"
local lords = require "lords"
local same = ground.same

local youth = world.get "youth"
local lord = ground.lord { at = { 55, 51 }, bravery = 35 }
ground.regiment { at = { 55, 50 } }
ground.slay(youth)
ground.night()
same(lords.fear(lord.location), 305)
same(lords.courage(lord), 0)
ground.refused(lord, "attack", "afraid")
