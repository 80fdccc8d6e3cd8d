//! Where the landscape is seen from.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use gloaming_engine::Eye;

/// It lies between cells and directions while a step or a turn plays out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub x: f32,
    pub y: f32,
    /// In radians, clockwise from north.
    pub bearing: f32,
    pub hour: f32,
    /// In seconds. Frames, mist, clouds and snow move by it.
    pub time: f32,
}

impl Camera {
    pub fn of(eye: &Eye) -> Self {
        Self {
            x: eye.x as f32,
            y: eye.y as f32,
            bearing: (eye.facing as u8 % 8) as f32 * FRAC_PI_4,
            hour: eye.hour as f32,
            time: 0.0,
        }
    }

    /// `share` of the way to `goal`, turning the shorter way round.
    pub fn towards(self, goal: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let bearing = self.bearing + wrap(goal.bearing - self.bearing) * share;
        Self {
            x: mix(self.x, goal.x),
            y: mix(self.y, goal.y),
            bearing,
            hour: mix(self.hour, goal.hour),
            time: goal.time,
        }
    }

    /// The angle from straight ahead to a point, and its distance.
    pub(crate) fn sight(self, x: f32, y: f32) -> (f32, f32) {
        let (east, north) = (x - self.x, self.y - y);
        (wrap(east.atan2(north) - self.bearing), east.hypot(north))
    }
}

/// The same angle, between -π and π.
pub(crate) fn wrap(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}
