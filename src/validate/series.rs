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

    /// Of the damped swing that fits it best over `span`, from half to twice `guess`.
    pub(super) fn period(&self, span: Range<f64>, guess: f64) -> f64 {
        let points: Vec<_> = self.points.iter().filter(|point| span.contains(&point[0])).collect();
        let misfit = |period: f64, decay: f64| {
            let basis =
                |time: f64| (DVec2::from_angle(TAU * time / period) * (-decay * time).exp()).extend(1.0);
            let (normal, moments) =
                points.iter().fold((DMat3::ZERO, DVec3::ZERO), |(normal, moments), &&[time, value]| {
                    let row = basis(time);
                    (normal + DMat3::from_cols(row * row.x, row * row.y, row * row.z), moments + row * value)
                });
            let best = normal.inverse() * moments;
            points.iter().map(|&&[time, value]| (best.dot(basis(time)) - value).powi(2)).sum::<f64>()
        };
        let tried = (-200..=200).flat_map(|step| {
            (0..40)
                .map(move |decay| (guess * (f64::from(step) / 200.0).exp2(), 0.1 * f64::from(decay) / guess))
        });
        tried
            .map(|(period, decay)| (period, misfit(period, decay)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(f64::NAN, |best| best.0)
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
