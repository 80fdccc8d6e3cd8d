-- Section 2: clocks are each lord's own, turning is free, and all the living rest.
local ground = require "ground"
local same = ground.same

local lord, idle = ground.lord(), ground.lord()
ground.order(lord, "move")
same(idle.time, 16)

lord.time, lord.energy = 0, 0
ground.order(lord, "turn", { to = "sw" })
same(lord.facing, "sw")
same(ground.energies(lord), "0/86/86")

local stranger = ground.stranger { energy = 50, time = 1, warriors = { energy = 126 }, riders = { energy = 122 } }
local hidden, dead = ground.lord { energy = 50, hidden = true }, ground.lord { energy = 50, time = 3, alive = false }
ground.night()
same(game.day, 2)
same(ground.energies(stranger), "59/127/127")
same(ground.energies(hidden), "67/100/102")
same(ground.energies(dead), "50/88/88")
same(dead.time, 3)
