---@meta _
-- Lets any Logic, field or message pass. In a mod's own folder, `gloaming types` puts those that are declared in its place.

---@class Object
---@field [string] any

---@class Logic: AnyLogic
---@field [string] any

---@class Handlers
---@field [string] fun(self: Logic, msg: Message)

---@class Orders
---@field [string] OrderDeclaration
