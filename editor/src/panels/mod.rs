//! The panels, and the dock that holds them.

mod brushes;
mod inspector;
mod map;
mod objects;
mod patches;
mod preview;
mod problems;
mod source;
mod table;

use egui::{Ui, WidgetText};
use egui_dock::{DockState, NodeIndex};
use gloaming_engine::Fault;
pub(crate) use map::TOOLS;
pub(crate) use problems::Listed;
use serde::{Deserialize, Serialize};

use crate::{bench::Bench, theme};

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) enum Tab {
    Map,
    Objects,
    Brushes,
    Inspector,
    Preview,
    Table,
    Patches,
    Files,
    Problems,
}

impl Tab {
    pub const ALL: [Self; 9] = {
        use Tab::*;
        [Map, Objects, Brushes, Inspector, Preview, Table, Patches, Files, Problems]
    };
}

pub(crate) fn usual_layout() -> DockState<Tab> {
    let mut dock = DockState::new(vec![Tab::Map, Tab::Table, Tab::Files, Tab::Patches]);
    let tree = dock.main_surface_mut();
    let [middle, _] = tree.split_right(NodeIndex::root(), 0.71, vec![Tab::Inspector]);
    let [middle, left] = tree.split_left(middle, 0.3, vec![Tab::Objects, Tab::Brushes]);
    tree.split_below(left, 0.64, vec![Tab::Preview]);
    tree.split_below(middle, 0.86, vec![Tab::Problems]);
    dock
}

/// What each panel keeps from frame to frame.
#[derive(Default)]
pub(crate) struct Panels {
    pub map: map::MapPanel,
    objects: objects::ObjectsPanel,
    brushes: brushes::BrushesPanel,
    inspector: inspector::Inspector,
    pub preview: preview::Preview,
    table: table::TablePanel,
    pub patches: patches::PatchesPanel,
    pub files: source::FilesPanel,
}

pub(crate) struct Viewer<'a> {
    pub panels: &'a mut Panels,
    pub bench: Bench<'a>,
    pub problems: &'a [Listed],
}

impl egui_dock::TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match (*tab, self.problems.len()) {
            (Tab::Problems, count @ 1..) => {
                egui::RichText::new(format!("Problems ({count})")).color(theme::ALARM).into()
            }
            _ => format!("{tab:?}").into(),
        }
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (panels, bench) = (&mut *self.panels, &mut self.bench);
        bench.tab = *tab;
        match tab {
            Tab::Map => panels.map.show(ui, bench),
            Tab::Objects => panels.objects.show(ui, bench),
            Tab::Brushes => panels.brushes.show(ui, bench),
            Tab::Inspector => panels.inspector.show(ui, bench),
            Tab::Preview => panels.preview.show(ui, bench),
            Tab::Table => panels.table.show(ui, bench),
            Tab::Patches => panels.patches.show(ui, bench),
            Tab::Files => panels.files.show(ui, bench, self.problems),
            Tab::Problems => problems::show(ui, bench, self.problems),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        let name = format!("{} tab", self.title(tab).text());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
    }

    /// Each panel scrolls its own list, under controls that stay put.
    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}

/// Something worked out from the world, and worked out again only when `key` changes.
pub(crate) struct Memo<K, T>(Option<(K, T)>);

impl<K, T> Default for Memo<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Memo<K, T> {
    pub fn get(&mut self, key: K, work: impl FnOnce() -> T) -> &mut T {
        self.0.take_if(|(old, _)| *old != key);
        &mut self.0.get_or_insert_with(|| (key, work())).1
    }
}

impl From<&Fault> for Listed {
    fn from(fault: &Fault) -> Self {
        Self { object: fault.object.clone(), ..Self::from(&fault.error) }
    }
}
