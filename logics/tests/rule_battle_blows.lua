-- Section 11: the draws of a blow, and the order of the lists.
local ground = require "ground"
local same = ground.same

local keep = ground.keep { kind = "riders", soldiers = 5 }
local lord = ground.lord { strength = 1, energy = 1, time = 0, warriors = { total = 9 }, riders = { total = 7 } }
local stranger = ground.stranger { strength = 1 }
local warriors = ground.regiment { kind = "warriors", soldiers = 3 }
local riders = ground.regiment { soldiers = 20, success = 2 }
-- These take no part.
ground.lord { hidden = true }
ground.lord { alive = false }
ground.stranger { aloof = true, warriors = { total = 500 } }

-- The successes are 96, 111 and 78 for the garrison, riders and warriors, and 38 and 50 for the enemy.
ground.night {
  { 138 }, -- The lord, at energy 10, misses.
  { 254, 0, 39 }, -- The stranger kills all three warriors, who leave the list.
  { 96 }, -- The garrison misses.
  { 110, 0, 50 }, -- The riders hit, and do not wound.
  { 77, 0, 51 }, -- The warriors kill five.
  { { 49, 1, 112 }, { 49, 2, 78 }, { 50 } }, -- The enemy has three blows left, and kills five riders.
  { 95, 0, 51 }, -- In the second round, the garrison kills five. Two riders strike no blow.
  { 78 }, -- The warriors miss.
  { { 0, 0, 96 }, { 0, 2, 79 } }, -- The enemy kills five warriors.
}
same(keep.soldiers, 5)
same(warriors.soldiers, 0)
same(riders.soldiers, 10)
same(lord.riders.total, 2)
same(lord.warriors.total, 4)
same(ground.energies(lord), "0/68/70")
same(ground.energies(stranger), "107/100/102")
same(stranger.lord.report.slain, 3)
local report = lord.lord.report
same(report.outcome, "undecided")
same(report.slain, 0)
same(report.riders_lost, 5)
same(report.riders_slain, 0)
same(report.warriors_lost, 5)
same(report.warriors_slain, 5)
