-- The enemy's strongholds add their influence of 78.
local ground = require "ground"
local lords = require "lords"
local same = ground.same

local lord = ground.stranger { at = { 29, 43 }, bravery = 64 }
ground.night()
same(lords.fear(lord.location), 194)
same(lords.courage(lord), 4)
