-- On the youth's cell, fear depends only on his distance from its centre.
local describe = require "describe"
local ground = require "ground"
local lords = require "lords"
local same = ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local fear = lords.fear { 13, 41 }
same(fear, 311)
same(describe.fear(fear), require("words").band(3, "faint", "bitter"))
same(lords.courage(prince), 4)
same(lords.courage(ranger), 6)
same(lords.courage(youth), 7)
