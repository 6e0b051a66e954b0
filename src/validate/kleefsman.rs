//! The dam break against a box: four gauges of height, and eight sensors on the box.

use super::{Run, Verdict};
use crate::error::Result;
use crate::session::Curve;

/// K. M. T. Kleefsman, G. Fekken, A. E. P. Veldman, B. Iwanowski and B. Buchner, J. Comput. Phys. 206,
/// 363–393 (2005), measured at MARIN.
pub fn judge(run: &Run) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    judge_gauges(run, &mut verdict)?;
    judge_face(run, &mut verdict)?;
    judge_top(run, &mut verdict)?;
    Ok(verdict)
}

/// The limits on when the front arrives, and water that has first gone round the box or over it, s.
const FRONT_WITHIN: f64 = 0.03;
const BACKWASH_WITHIN: f64 = 0.15;

/// The water has arrived at a sensor when it reads this, Pa.
const PRESSED: f64 = 1000.0;

/// The impulses are those up to this time, s.
const END: f64 = 3.0;

fn judge_gauges(run: &Run, verdict: &mut Verdict) -> Result<()> {
    /// When the water passes `WET` and the limit on that; and the limit on the rms error.
    const GAUGES: [(&str, Option<[f64; 2]>, f64); 4] = [
        ("h1", Some([0.920, BACKWASH_WITHIN]), 0.07),
        ("h2", Some([0.368, FRONT_WITHIN]), 0.05),
        ("h3", Some([0.218, FRONT_WITHIN]), 0.05),
        ("h4", None, 0.025),
    ];
    const WET: f64 = 0.02;
    const FIRST_DEPTH: f64 = 0.55;
    for (name, arrival, rms_limit) in GAUGES {
        let (curve, measured) = (run.curve(name)?, run.measured(name)?);
        if let Some([time, limit]) = arrival {
            verdict.check(format!("{name}: arrival"), curve.first_passes(WET, 0.0) - time, limit, "s");
        }
        let what = format!("{name}: rms error");
        match &measured {
            Some(measured) => {
                verdict.check(what, curve.rms_from(0.0..END, |time| measured.at(time)), rms_limit, "m")
            }
            None => verdict.unchecked.push(what),
        }
        let known = arrival.map_or([0.0, FIRST_DEPTH], |[time, _]| [time, WET]);
        verdict.plot(format!("{name}, m"), curve, measured.unwrap_or(Curve::of("measured", [known])));
    }
    Ok(())
}

/// The front strikes the two lower sensors. What first strikes the upper two is higher than any water that the gauges
/// record (see `docs/accuracy.md`), so they count in the load on the face, and by themselves once they are under water.
fn judge_face(run: &Run, verdict: &mut Verdict) -> Result<()> {
    /// Of each sensor: the arrival, the time and height of the peak, and the impulse. That of the upper two is from `FLOODED` on.
    const LOWER: [(&str, f64, [f64; 2], f64); 2] =
        [("p1", 0.394, [0.415, 11_239.0], 8254.0), ("p2", 0.411, [0.426, 8127.0], 6871.0)];
    const UPPER: [(&str, f64, [f64; 2], f64); 2] =
        [("p3", 0.424, [0.459, 6564.0], 4089.0), ("p4", 0.433, [0.455, 7203.0], 3432.0)];
    const FLOODED: f64 = 1.0;
    /// Of the mean of the four.
    const PEAK: f64 = 7244.0;
    const IMPULSE: f64 = 6747.0;
    let peak_of = |curve: &Curve| curve.peak(0.0..FLOODED)[1];
    for (name, arrival, peak, impulse) in LOWER {
        let curve = run.curve(name)?;
        verdict.check(
            format!("{name}: arrival"),
            curve.first_passes(PRESSED, 0.0) - arrival,
            FRONT_WITHIN,
            "s",
        );
        verdict.check_share(format!("{name}: peak"), peak_of(curve) / peak[1] - 1.0, 20.0);
        verdict.check_share(format!("{name}: impulse"), impulse_of(curve, 0.0) / impulse - 1.0, 10.0);
    }
    for (name, _, _, impulse) in UPPER {
        let found = impulse_of(run.curve(name)?, FLOODED);
        verdict.check_share(format!("{name}: impulse after {FLOODED} s"), found / impulse - 1.0, 15.0);
    }
    let mut face = run.curve("p1")?.map("", |_, _| 0.0);
    for (name, arrival, peak, _) in LOWER.into_iter().chain(UPPER) {
        let (curve, known) = (run.curve(name)?, Curve::of("measured", [[arrival, PRESSED], peak]));
        face = face.map("", |time, sum| sum + curve.at(time) / 4.0);
        verdict.plot(format!("{name}, Pa"), curve, run.measured(name)?.unwrap_or(known));
    }
    verdict.check_share("the face: peak", peak_of(&face) / PEAK - 1.0, 25.0);
    verdict.check_share("the face: impulse", impulse_of(&face, 0.0) / IMPULSE - 1.0, 10.0);
    Ok(())
}

fn impulse_of(pressure: &Curve, from: f64) -> f64 {
    (END - from) * pressure.mean(from..END)
}

/// A wave breaks back over the box. Its single blows differ between sensors 4 cm apart, so they are judged by their means over half a second.
fn judge_top(run: &Run, verdict: &mut Verdict) -> Result<()> {
    /// Of each sensor: when its mean passes half of `PRESSED`, the time and height of the mean's peak, and its impulse.
    const SENSORS: [(&str, f64, [f64; 2], f64); 4] = [
        ("p5", 1.306, [1.835, 1686.0], 2215.0),
        ("p6", 1.320, [1.914, 1672.0], 2209.0),
        ("p7", 1.296, [1.939, 1722.0], 2319.0),
        ("p8", 1.330, [1.834, 1725.0], 2170.0),
    ];
    for (name, arrival, peak, impulse) in SENSORS {
        let curve = run.curve(name)?;
        let mean = curve.running_mean(0.5);
        verdict.check(
            format!("{name}: arrival"),
            mean.first_passes(PRESSED / 2.0, 0.0) - arrival,
            BACKWASH_WITHIN,
            "s",
        );
        verdict.check_share(format!("{name}: greatest mean"), mean.peak(0.0..END)[1] / peak[1] - 1.0, 40.0);
        verdict.check_share(format!("{name}: impulse"), impulse_of(curve, 0.0) / impulse - 1.0, 25.0);
        let known = Curve::of("measured", [[arrival, PRESSED / 2.0], peak]);
        verdict.plot(format!("{name}, Pa"), curve, run.measured(name)?.unwrap_or(known));
    }
    Ok(())
}
