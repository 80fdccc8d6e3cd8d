# The sandbox's globals, for selene. The Lua files beside this one give their types.
base: luau
globals:
  # The engine's errors name the file and line, so a message is optional.
  assert: { args: [{ type: any }, { type: string, required: false }] }
  logic:
    args: [{ type: table }]
    must_use: true
  field.bool: { args: [{ type: any, required: false }] }
  field.int: { args: [{ type: any, required: false }] }
  field.number: { args: [{ type: any, required: false }] }
  field.text: { args: [{ type: any, required: false }] }
  field.choice: { args: [{ type: any }] }
  field.flags: { args: [{ type: any }] }
  field.colour: { args: [{ type: any, required: false }] }
  field.cell: { args: [{ type: any, required: false }] }
  field.direction: { args: [{ type: any, required: false }] }
  field.object: { args: [{ type: any, required: false }] }
  field.list: { args: [{ type: any }] }
  field.record: { args: [{ type: any }] }
  field.any: { args: [{ type: any, required: false }] }
  field.semantic: { args: [{ type: any }] }
  world.get: { args: [{ type: string }] }
  world.spawn: { args: [{ type: any, required: false }] }
  world.query: { args: [{ type: string }, { type: any, required: false }] }
  world.broadcast: { args: [{ type: string }, { type: any, required: false }] }
  world.tick: { args: [{ type: number, required: false }] }
  world.random: { args: [{ type: number }, { type: number }] }
  world.force_dice: { args: [{ type: any, required: false }] }
  world.hash: { args: [] }
  world.all: { args: [{ type: string }] }
  world.cell: { args: [{ type: any }] }
  world.at: { args: [{ type: any }, { type: string, required: false }] }
  world.near: { args: [{ type: any }, { type: number }, { type: string, required: false }] }
  world.distance: { args: [{ type: any }, { type: any }] }
  world.path: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  world.size: { args: [{ type: string, required: false }] }
  game.order: { args: [{ type: any }, { type: string }, { type: any, required: false }] }
  game.offers: { args: [{ type: any }] }
  game.input: { args: [{ type: any }, { type: string }] }
  game.night: { args: [] }
  game.undo: { args: [] }
  game.view: { args: [{ type: any, required: false }] }
  game.day: { property: read-only }
  game.players: { any: true }
  game.outcome: { any: true }
  # What the sandbox takes away.
  collectgarbage: { removed: true }
  coroutine: { removed: true }
  debug: { removed: true }
  gcinfo: { removed: true }
  getfenv: { removed: true }
  loadstring: { removed: true }
  math.randomseed: { removed: true }
  newproxy: { removed: true }
  os: { removed: true }
  setfenv: { removed: true }
