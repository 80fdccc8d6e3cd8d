---@meta _
--# selene: allow(unused_variable, incorrect_standard_library_use)
-- The `logic` and `field` globals, with which a Logic's file declares it.

---A declared field, as `field.int {}` and the like return it.
---@class Field
---@field kind string The name of its type.

---@class FieldOptions
---@field default? any Its value until one is written. An object is named by its id.
---@field ui? string The editor's control: "slider", "multiline" or "patch".
---@field label? string What the editor and pickers call it.
---@field doc? string What it means.
---@field group? string The heading that the editor puts it under.
---@field show_if? string The editor shows it only while this holds.
---@field hidden? boolean The editor leaves it out.
---@field known? "owner"|"seen"|"never" Which players may learn its value; "owner" by default.
---@field was? string The name under which older saves hold it.
---@field semantic? string Registers it as the object's shared data of this name.

---@class NumberOptions: FieldOptions
---@field min? number Writing less is an error.
---@field max? number Writing more is an error.
---@field step? number The editor's increment.

---@class ChoiceOptions: FieldOptions
---@field of? string[] The names, unless they are listed in the options themselves.
---@field [integer] string

---@class ObjectOptions: FieldOptions
---@field with? string The Logic or semantic that the object must have.

---@class ListOptions: FieldOptions
---@field of? Field The type of its items, unless it is listed in the options themselves.
---@field [1]? Field

---@class RecordOptions: FieldOptions
---@field of? table<string, Field> Its fields, unless they are named in the options themselves.
---@field [string] any

---The types of field.
field = {}

---True or false.
---@param options? FieldOptions
---@return Field
function field.bool(options) end

---A whole number.
---@param options? NumberOptions
---@return Field
function field.int(options) end

---Any number.
---@param options? NumberOptions
---@return Field
function field.number(options) end

---A string.
---@param options? FieldOptions
---@return Field
function field.text(options) end

---One of several names.
---@param options ChoiceOptions
---@return Field
function field.choice(options) end

---A boolean for each of several names.
---@param options ChoiceOptions
---@return Field
function field.flags(options) end

---A colour.
---@param options? FieldOptions
---@return Field
function field.colour(options) end

---A place, or nil.
---@param options? FieldOptions
---@return Field
function field.cell(options) end

---A point of the compass, up or down.
---@param options? FieldOptions
---@return Field
function field.direction(options) end

---A reference to an object, or nil.
---@param options? ObjectOptions
---@return Field
function field.object(options) end

---A list, which writes through.
---@param options ListOptions
---@return Field
function field.list(options) end

---Named fields, which write through.
---@param options RecordOptions
---@return Field
function field.record(options) end

---Anything at all. Only a message may have one.
---@param options? FieldOptions
---@return Field
function field.any(options) end

---Binds a semantic that some Logic registers.
---@param options string|FieldOptions
---@return Field
function field.semantic(options) end

---What any order may say of itself.
---@class OrderOptions
---@field label? string What the player reads; the verb by default.
---@field key? string The key that gives it.
---@field with? string It is offered only to objects with this Logic or semantic.
---@field hidden? boolean Menus leave it out.
---@field fields? table<string, Field> Its arguments, beside `order.who` and `order.hint`.

---@class OrderDeclaration: OrderOptions
---@field check? fun(self: Logic, order: Message) Refuses it or sets `order.hint`, when it is offered or given.
---@field run fun(self: Logic, order: Message) Carries it out.

---@class LogicDeclaration
---@field doc? string What it is for.
---@field needs? string[] The Logics that are added before it, wherever it is added.
---@field brush? "terrain"|"area" The editor offers its objects for painting that part of a cell.
---@field cell_flags? table<string, string> The flags of a cell that it reads, and their meanings, for the editor.
---@field mechanic? string The mechanic that a scenario can pick it for.
---@field extend? boolean Keeps the replaced Logic's handlers and orders where this one gives none.
---@field was? string The name under which older saves hold it.
---@field data? table<string, Field> Its fields.
---@field messages? table<string, table<string, Field|string>> New messages, each with its fields and perhaps a `doc`.
---@field on? Handlers A `function(self, msg)` for each message. These keys are the opt-in.
---@field orders? Orders An `OrderDeclaration` for each verb.

---Declares a Logic, named after the file that returns it.
---@param declaration LogicDeclaration
---@return table
function logic(declaration) end
