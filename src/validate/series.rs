//! Figures of a curve. Its times may be uneven. A figure that does not exist is NaN.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DMat3, DVec2, DVec3};

use crate::session::Curve;

/// Times at which a span is sampled for a mean.
const SAMPLES: u32 = 4000;

pub fn mean_over(span: Range<f64>, value: impl Fn(f64) -> f64) -> f64 {
    let time = |sample| span.start + (span.end - span.start) * (f64::from(sample) + 0.5) / f64::from(SAMPLES);
    (0..SAMPLES).map(|sample| value(time(sample))).sum::<f64>() / f64::from(SAMPLES)
}

#[derive(Clone, Copy)]
pub struct Swing {
    pub period: f64,
    /// Of its amplitude, 1/s.
    pub decay: f64,
}

impl Curve {
    pub(super) fn of(name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect() }
    }

    /// `value` of each point's time and value.
    pub(super) fn map(&self, name: &str, value: impl Fn(f64, f64) -> f64) -> Self {
        Self::of(name, self.points.iter().map(|&[time, old]| [time, value(time, old)]))
    }

    /// Straight between the points, and level beyond them.
    pub(super) fn at(&self, time: f64) -> f64 {
        let after = self.points.partition_point(|point| point[0] < time);
        let ([from, low], [to, high]) =
            (self.points[after.saturating_sub(1)], self.points[after.min(self.points.len() - 1)]);
        if time.is_nan() {
            time
        } else if to > from {
            low + (high - low) * (time - from) / (to - from)
        } else {
            low
        }
    }

    pub(super) fn mean(&self, span: Range<f64>) -> f64 {
        mean_over(span, |time| self.at(time))
    }

    /// The root of the mean square of its distance from `other`.
    pub(super) fn rms_from(&self, span: Range<f64>, other: impl Fn(f64) -> f64) -> f64 {
        mean_over(span, |time| (self.at(time) - other(time)).powi(2)).sqrt()
    }

    /// The highest point within `span`.
    pub(super) fn peak(&self, span: Range<f64>) -> [f64; 2] {
        let within = self.points.iter().filter(|point| span.contains(&point[0]));
        within.max_by(|a, b| a[1].total_cmp(&b[1])).copied().unwrap_or([f64::NAN; 2])
    }

    /// The weights of three functions of time that fit it best over `span`, and the squares of what is left.
    fn fit(&self, span: &Range<f64>, basis: impl Fn(f64) -> DVec3) -> (DVec3, f64) {
        let points = || self.points.iter().filter(|point| span.contains(&point[0]));
        let (normal, moments) =
            points().fold((DMat3::ZERO, DVec3::ZERO), |(normal, moments), &[time, value]| {
                let row = basis(time);
                (normal + DMat3::from_cols(row * row.x, row * row.y, row * row.z), moments + row * value)
            });
        let best = normal.inverse() * moments;
        (best, points().map(|&[time, value]| (best.dot(basis(time)) - value).powi(2)).sum())
    }

    /// Of the parabola that fits it best over `span`.
    pub(super) fn acceleration(&self, span: Range<f64>) -> f64 {
        self.fit(&span, |time| DVec3::new(time * time / 2.0, time, 1.0)).0.x
    }

    /// Its mean over so many `seconds` around each time.
    pub(super) fn running_mean(&self, seconds: f64) -> Self {
        self.map("", |time, _| self.mean(time - seconds / 2.0..time + seconds / 2.0))
    }

    /// That which fits it best over `span`, with a period from half to twice `guess`.
    pub(super) fn damped_swing(&self, span: Range<f64>, guess: f64) -> Swing {
        let misfit = |Swing { period, decay }: &Swing| {
            self.fit(&span, |time| {
                (DVec2::from_angle(TAU * time / period) * (-decay * time).exp()).extend(1.0)
            })
            .1
        };
        // Each round looks around the best of the one before, on a finer grid.
        (0..4).fold(Swing { period: guess, decay: 0.0 }, |best, round| {
            let width = 8f64.powi(-round);
            let tried =
                (-40..=40).flat_map(|step| (-10..=10).map(move |decay| (f64::from(step), f64::from(decay))));
            let swings = tried.map(|(step, decay)| Swing {
                period: best.period * (width * step / 40.0).exp2(),
                decay: best.decay + width * 0.1 * decay / guess,
            });
            swings
                .map(|swing| (misfit(&swing), swing))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(best, |found| found.1)
        })
    }

    /// The times at which it passes `level`, either way.
    pub(super) fn crossings(&self, level: f64) -> impl Iterator<Item = f64> {
        let passes = self.points.windows(2).filter(move |pair| (pair[0][1] > level) != (pair[1][1] > level));
        passes.map(move |pair| {
            pair[0][0] + (pair[1][0] - pair[0][0]) * (level - pair[0][1]) / (pair[1][1] - pair[0][1])
        })
    }

    pub(super) fn first_passes(&self, level: f64, after: f64) -> f64 {
        self.crossings(level).find(|&time| time >= after).unwrap_or(f64::NAN)
    }
}
