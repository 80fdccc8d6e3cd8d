-- 300 warriors against 600, all hits.
local ground = require "ground"
local same = ground.same

local lord, regiment = ground.lord { strength = 10, warriors = { total = 300 } }, ground.regiment { soldiers = 600 }
local hits = ground.hits
ground.night { hits(10), { hits(60), hits(50) }, { hits(10), hits(10) }, { 0, 0, 2 } }
local report = lord.lord.report
same(report.slain, 50)
same(report.warriors_slain, 350)
same(report.warriors_lost, 300)
same(lord.warriors.total, 0)
same(regiment.soldiers, 200)
same(report.outcome, "lost")
