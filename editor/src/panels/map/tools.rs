//! What a press, a drag and a release on the map do with each tool.

use egui::{PointerButton, Response, Stroke, StrokeKind, Ui};
use gloaming_engine::{Name, Place, Role, Value, World};

use super::{Lens, things::tag};
use crate::{
    Edit,
    bench::{Bench, Intent, Tool},
    theme,
};

type Cell = [i32; 2];

pub(super) struct Tools {
    pub brush_size: i32,
    /// Where the press began, and where the pointer was last frame.
    press: Option<[Cell; 2]>,
    is_erasing: bool,
}

impl Default for Tools {
    fn default() -> Self {
        Self { brush_size: 1, press: None, is_erasing: false }
    }
}

/// A press of either button, as it stands in this frame.
struct Press {
    from: Cell,
    last: Cell,
    now: Cell,
    is_new: bool,
    is_over: bool,
}

pub(super) fn is_panning(ui: &Ui, response: &Response, bench: &Bench) -> bool {
    response.dragged_by(PointerButton::Middle)
        || (response.dragged() && ui.input(|input| input.key_down(egui::Key::Space)))
        || (response.dragged_by(PointerButton::Secondary) && matches!(bench.focus.tool, Tool::Select | Tool::Place))
}

impl Tools {
    fn press(&mut self, ui: &Ui, response: &Response, lens: Lens, had_menu: bool) -> Option<Press> {
        let is_down = response.is_pointer_button_down_on();
        // On a slow frame, a whole drag may arrive at once, and only the events tell where it began.
        let began = ui.input(|input| {
            input.events.iter().rev().filter(|_| !input.key_down(egui::Key::Space)).find_map(|event| match *event {
                egui::Event::PointerButton { pos, button, pressed: true, .. } if button != PointerButton::Middle => {
                    Some((pos, button))
                }
                _ => None,
            })
        });
        let began = began.filter(|(at, _)| response.rect.contains(*at) && (is_down || response.hovered()) && !had_menu);
        if let Some((at, button)) = began {
            (self.press, self.is_erasing) = (Some([lens.cell_at(at); 2]), button == PointerButton::Secondary);
        }
        self.press.take_if(|_| ui.input(|input| input.key_pressed(egui::Key::Escape)));
        let [from, last] = self.press.take()?;
        let now = ui.input(|input| input.pointer.interact_pos()).map_or(last, |at| lens.cell_at(at));
        let is_over = !ui.input(|input| input.pointer.any_down());
        self.press = (!is_over).then_some([from, now]);
        Some(Press { from, last, now, is_new: began.is_some(), is_over })
    }

    pub fn work(&mut self, ui: &Ui, response: &Response, bench: &mut Bench, lens: Lens, size: Cell) {
        let is_on_map = |cell: Cell| (0..2).all(|axis| (0..size[axis]).contains(&cell[axis]));
        let (press, hovered) =
            (self.press(ui, response, lens, bench.focus.had_menu), response.hover_pos().map(|at| lens.cell_at(at)));
        let tool = if ui.input(|input| input.modifiers.alt) && bench.focus.tool != Tool::Select {
            Tool::Pick
        } else {
            bench.focus.tool
        };
        if let Some(cell) = hovered.filter(|&cell| is_on_map(cell)) {
            let width = if tool == Tool::Brush && bench.focus.picking.is_none() { self.brush_size } else { 1 };
            outline(ui, lens.span(cell.map(|at| at - (width - 1) / 2), cell.map(|at| at + width / 2)), 0.0);
        }
        if bench.focus.picking.is_some() {
            let clicked = press.filter(|press| press.is_over && is_on_map(press.now) && !self.is_erasing);
            return pick_for_control(ui, bench, lens, clicked.map(|press| press.now));
        }
        if tool == Tool::Select {
            menu(response, bench);
        }
        let Some(Press { from, last, now, is_new, is_over }) = press else { return };
        let cells = match tool {
            Tool::Select if self.is_erasing => {
                return set_cursor(bench, Some(from).filter(|&cell| is_over && now == cell && is_on_map(cell)));
            }
            Tool::Select => return select(ui, bench, lens, [from, now], is_over),
            Tool::Place | Tool::Pick if !is_over || !is_on_map(now) || self.is_erasing => return,
            Tool::Place => return place(bench, now),
            Tool::Pick => return take_up(bench, now),
            Tool::Brush if is_new || last != now => {
                line(last, now).flat_map(|centre| dab(centre, self.brush_size)).collect()
            }
            Tool::Fill if is_new && is_on_map(from) => {
                region(bench.world, bench.focus.place(bench.world, from), bench.focus.role)
            }
            Tool::Rectangle if is_over => between(from, now, size).collect(),
            Tool::Rectangle => return outline(ui, lens.span(from, now), 0.3),
            Tool::Brush | Tool::Fill => return,
        };
        let (focus, erase) = (&bench.focus, self.is_erasing);
        let stroke =
            crate::Stroke { layer: focus.layer.clone(), cells, role: focus.role, class: focus.class().clone(), erase };
        bench.edit(Edit::Paint(stroke));
    }
}

fn outline(ui: &Ui, space: egui::Rect, opacity: f32) {
    ui.painter().rect(
        space,
        0,
        theme::GOLD.gamma_multiply(opacity),
        Stroke::new(1.5, theme::RUBRIC),
        StrokeKind::Outside,
    );
}

fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
    (0..=steps).map(move |step| {
        [0, 1].map(|axis| from[axis] + ((to[axis] - from[axis]) as f32 * step as f32 / steps as f32).round() as i32)
    })
}

/// The cells of a round brush.
fn dab([x, y]: Cell, width: i32) -> impl Iterator<Item = Cell> {
    let (reach, middle) = (-(width - 1) / 2..=width / 2, if width % 2 == 0 { 0.5 } else { 0.0 });
    let square = reach.clone().flat_map(move |dy| reach.clone().map(move |dx| [dx, dy]));
    square
        .filter(move |&[dx, dy]| (dx as f32 - middle).hypot(dy as f32 - middle) <= width as f32 / 2.0)
        .map(move |[dx, dy]| [x + dx, y + dy])
}

/// The cells from one corner to the other that are on a map of `size`.
fn between(a: Cell, b: Cell, size: Cell) -> impl Iterator<Item = Cell> {
    let [columns, rows] = [0, 1].map(|axis| a[axis].min(b[axis]).max(0)..=a[axis].max(b[axis]).min(size[axis] - 1));
    rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
}

/// The cells that join `start` by their sides and are like it. For flags and objects, that is by terrain.
fn region(world: &World, start: Place, role: Role) -> Vec<Cell> {
    let (map, layer) = (world.map(), world.map().layer(start.layer));
    let part = if matches!(role, Role::Flags | Role::Objects) { Role::Terrain } else { role }.name();
    let is_like = Vec::from_iter(
        map.kinds().iter().map(|kind| Some(kind.entry(part)) == map.cell(start).map(|cell| cell.entry(part))),
    );
    let mut is_open =
        Vec::from_iter((0..layer.rows).flat_map(|y| layer.row(y).iter().map(|&kind| is_like[kind as usize])));
    let (mut found, mut waiting) = (Vec::new(), vec![[start.x, start.y]]);
    while let Some([x, y]) = waiting.pop() {
        let is_on_map = (0..layer.columns).contains(&x) && (0..layer.rows).contains(&y);
        if is_on_map && std::mem::take(&mut is_open[(y * layer.columns + x) as usize]) {
            found.push([x, y]);
            waiting.extend([[x, y - 1], [x, y + 1], [x - 1, y], [x + 1, y]]);
        }
    }
    found
}

fn set_cursor(bench: &mut Bench, cell: Option<Cell>) {
    bench.focus.cursor = cell.unwrap_or(bench.focus.cursor);
}

fn ids_at(bench: &Bench, cell: Cell) -> Vec<Name> {
    bench.world.at(bench.focus.place(bench.world, cell)).iter().map(|&object| bench.world.id(object).clone()).collect()
}

/// A click selects, a drag from an object moves it, and a drag from anywhere else selects all in a box.
fn select(ui: &Ui, bench: &mut Bench, lens: Lens, [from, now]: [Cell; 2], is_over: bool) {
    let (world, here, modifiers) = (bench.world, ids_at(bench, from), ui.input(|input| input.modifiers));
    let (selection, by) = (bench.focus.selected_ids(world), [now[0] - from[0], now[1] - from[1]]);
    let held = here.iter().rposition(|id| selection.contains(id));
    if from == now {
        if is_over {
            set_cursor(bench, Some(now).filter(|&cell| world.map().contains(bench.focus.place(world, cell))));
            let next = if modifiers.any() {
                here.iter().position(|id| !selection.contains(id)).or(held)
            } else {
                held.map(|held| (held + 1) % here.len())
            };
            match here.get(next.unwrap_or(0)) {
                Some(id) => bench.click_on(ui, id, |id| Intent::Select(vec![id])),
                None => bench.intents.extend((!modifiers.any()).then(|| Intent::Select(Vec::new()))),
            }
        }
    } else if here.is_empty() || modifiers.shift {
        outline(ui, lens.span(from, now), 0.2);
        if is_over {
            let (area, layer) = (lens.span(from, now), bench.focus.place(world, from).layer);
            let is_inside = |at: Place| at.layer == layer && area.contains(lens.rect([at.x, at.y]).center());
            let inside = world.objects().filter(|&object| world.location(object).is_some_and(is_inside));
            let kept = selection.into_iter().filter(|_| modifiers.any());
            let all = indexmap::IndexSet::<_>::from_iter(kept.chain(inside.map(|object| world.id(object).clone())));
            bench.intents.push(Intent::Select(all.into_iter().collect()));
        }
    } else {
        let objects = if held.is_some() { selection } else { here[..1].to_vec() };
        for at in objects.iter().filter_map(|id| world.location(world.find(id)?)) {
            outline(ui, lens.rect([at.x + by[0], at.y + by[1]]), 0.5);
        }
        if is_over {
            bench.intents.push(Intent::Select(objects.clone()));
            bench.edit(if modifiers.command {
                Edit::Copy { objects, by, layer: None }
            } else {
                Edit::Move { objects, by }
            });
        }
    }
}

fn place(bench: &mut Bench, cell: Cell) {
    let template = bench.focus.classes[Role::Objects as usize].clone();
    let at = bench.world.plain(&bench.focus.place(bench.world, cell).into());
    bench.edit(Edit::Create { stem: template.clone(), template: Some(template), logic: None, at });
}

fn take_up(bench: &mut Bench, cell: Cell) {
    let (world, role, place) = (bench.world, bench.focus.role, bench.focus.place(bench.world, cell));
    let value = match (role, world.map().cell(place).map(|cell| cell.entry(role.name()))) {
        (Role::Objects, _) => world.at(place).iter().find_map(|&object| world.template(object)).into(),
        (_, Some(Value::List(flags))) => {
            let next =
                flags.iter().position(|flag| flag.as_str() == Some(bench.focus.class())).map_or(0, |held| held + 1);
            flags.get(next).or(flags.first()).cloned().into()
        }
        (_, value) => Value::from(value.cloned()),
    };
    if value.is_truthy() {
        bench.focus.choose(role, world.text_of(&value).into());
    }
}

/// Lights up the objects that a waiting control would take, and answers it on a click.
fn pick_for_control(ui: &Ui, bench: &mut Bench, lens: Lens, clicked: Option<Cell>) {
    let (world, place) = (bench.world, clicked.map(|cell| bench.focus.place(bench.world, cell)));
    let layer = bench.focus.place(world, [0, 0]).layer;
    let Some(picking) = &mut bench.focus.picking else { return };
    let wanted = match &picking.object_with {
        None => {
            picking.answer = picking.answer.take().or(place.map(|place| world.plain(&place.into())));
            "a cell".into()
        }
        Some(with) => {
            let fits = |object: &_| with.as_ref().is_none_or(|with| world.has(*object, with).unwrap_or(false));
            let places =
                world.objects().filter(fits).filter_map(|object| world.location(object)).filter(|at| at.layer == layer);
            let cells = places.map(|at| lens.rect([at.x, at.y])).filter(|cell| lens.space.intersects(*cell));
            cells.for_each(|cell| outline(ui, cell, 0.25));
            let found = place.and_then(|place| world.at(place).iter().copied().find(fits));
            picking.answer = picking.answer.take().or(found.map(|object| world.plain(&object.into())));
            with.as_ref().map_or("an object".into(), |with| format!("an object with `{with}`"))
        }
    };
    let text = format!("{}: click {wanted}. Escape gives up.", picking.label);
    tag(ui, lens.space.center_top() + egui::vec2(0.0, 14.0), &text, theme::GOLD);
    if picking.answer.is_some() && clicked.is_some() {
        bench.intents.push(Intent::Show(picking.tab));
    }
}

/// The right button's menu, for the cursor's cell.
fn menu(response: &Response, bench: &mut Bench) {
    response.context_menu(|ui| {
        for id in ids_at(bench, bench.focus.cursor) {
            let title = bench.world.find(&id).map_or("", |object| bench.title(object));
            if ui.button(format!("Select {title}")).clicked() {
                bench.intents.push(Intent::Select(vec![id]));
            }
        }
        for (text, intent) in
            [("Paste here", Intent::Paste(bench.focus.cursor)), ("Play from here", Intent::PlayFromHere)]
        {
            bench.intents.extend(ui.button(text).clicked().then_some(intent));
        }
    });
}
