//! Every parameter: help, type, default, label, unit, range, when it takes effect, and slider.

use glam::{DVec3, dvec3};

use super::Effect::{Files, Live, Restart};
use super::Kind::{CountOrAuto, Flag, Number, NumberOrAuto, Set, Vector, Word};
use super::Slider::{self, Linear, Logarithmic};
use super::declare::{settings, words};
use super::{AXES, COORDINATE, FACES, FIELDS, Param, Range, Stored, Value};

/// Indices are 32 bits wide, and the cell table has more entries than there are particles.
pub const MAX_PARTICLES: u64 = 1_000_000_000;

/// Of a spacing, m.
pub const LENGTH: Range = Range::new(1e-6, 1e4);
const SHARE: Range = Range::new(0.0, 1.0);
const ANGLE: Range = Range::new(-360.0, 360.0);
pub const PITCH: Range = Range::new(-89.0, 89.0);
pub const ZOOM: Range = Range::new(0.05, 2000.0);

words! { Method { Wcsph = "wcsph", Dfsph = "dfsph" } }
words! { ParticleFormat { Vtk = "vtk", Ply = "ply", Csv = "csv" } }
words! { MeshFormat { Ply = "ply", Obj = "obj" } }
words! { Style { Water = "water", Traced = "traced", Particles = "particles" } }
words! {
    /// A quantity that colours the particles.
    Field { Speed = "speed", Pressure = "pressure", Density = "density", Liquid = "liquid" }
}

settings! {
    /// The tank and gravity.
    domain: Domain {
        /// The tank's lowest corner.
        min: DVec3 = DVec3::ZERO, "Tank min", "m", Vector(COORDINATE), Restart, Slider::None;
        /// The tank's highest corner.
        max: DVec3 = dvec3(1.6, 1.0, 0.6), "Tank max", "m", Vector(COORDINATE), Restart, Slider::None;
        /// The acceleration of gravity; y is up.
        gravity: DVec3 = dvec3(0.0, -9.81, 0.0), "Gravity", "m/s²", Vector(Range::new(-1e4, 1e4)), Live, Linear(-30.0, 30.0);
        /// The air's pressure, which is the most suction that the liquid holds. With 0 it tears at any.
        air_pressure: f64 = 101_325.0, "Air pressure", "Pa", Number(Range::new(0.0, 1e9)), Live, Logarithmic(0.0, 200_000.0);
        /// How the walls hold the liquid, from 0 (free slip) to 1 (no slip). Real walls have 1; it shows most in thick liquids and thin layers.
        friction: f64 = 1.0, "Wall friction", "", Number(SHARE), Live, Linear(0.0, 1.0);
        /// The share of its speed toward a wall that a particle loses on impact.
        speed_loss: f64 = 1.0, "Speed loss", "", Number(SHARE), Live, Linear(0.0, 1.0);
        /// Axes with no walls: liquid that leaves at one face comes back at the other.
        periodic: [bool; 3] = [false; 3], "Periodic", "", Set(&AXES), Restart, Slider::None;
        /// Faces with no wall: liquid that leaves there is removed.
        open: [bool; 6] = [false; 6], "Open faces", "", Set(&FACES), Restart, Slider::None;
    }

    /// The liquid. Give one of spacing, particles and m. `preset = "honey"` gives real values to the keys that you leave out.
    fluid: Fluid {
        /// The distance between particles at rest.
        spacing: Option<f64> = None, "Spacing", "m", NumberOrAuto(LENGTH), Restart, Slider::None;
        /// About how many particles to use. "auto" is 50,000, but the window picks a count that suits the device.
        particles: Option<f64> = None, "Particles", "", CountOrAuto(Range::new(1.0, MAX_PARTICLES as f64)), Restart, Logarithmic(2e3, 4e6);
        /// The mass of one particle.
        m: Option<f64> = None, "Particle mass", "kg", NumberOrAuto(Range::new(1e-16, 1e16)), Restart, Slider::None;
        /// The most particles that emitters may bring the run to. "auto" is what they can deliver and the tank can hold, up to 4 million more than at the start.
        max_particles: Option<f64> = None, "Most particles", "", CountOrAuto(Range::new(1.0, MAX_PARTICLES as f64)), Restart, Slider::None;
        /// The support radius: how far a particle feels the others. "auto" is 2.3 spacings; it is kept between 2 and 4.
        h: Option<f64> = None, "Support h", "m", NumberOrAuto(Range::new(1e-6, 1e5)), Live, Slider::None;
        /// The density at rest. Particles keep their mass, so halving it in a run doubles the liquid's volume.
        ro0: f64 = 1000.0, "Density ro0", "kg/m³", Number(Range::new(0.01, 1e5)), Live, Logarithmic(100.0, 5000.0);
        /// The stiffness in p = k (ρ − ro0): the speed of sound, squared. "auto" keeps solver.compression.
        k: Option<f64> = None, "Stiffness k", "m²/s²", NumberOrAuto(Range::new(1e-6, 1e9)), Live, Slider::None;
        /// The dynamic viscosity: 0.001 for water, 0.08 for olive oil, 10 for honey.
        viscosity: f64 = 0.001, "Viscosity", "Pa·s", Number(Range::new(0.0, 1e6)), Live, Logarithmic(0.0001, 1000.0);
        /// The surface tension: 0.073 for water. It shows in liquid of a few centimetres or less.
        surface_tension: f64 = 0.0, "Tension", "N/m", Number(Range::new(0.0, 1e6)), Live, Logarithmic(0.0, 10.0);
        /// How well it wets walls and solids, given surface tension: 0 beads up, 0.5 meets them square on, and 1 spreads.
        wetting: f64 = 0.5, "Wetting", "", Number(SHARE), Live, Linear(0.0, 1.0);
        /// How fast dye diffuses, up to what one step allows.
        dye_diffusion: f64 = 1e-6, "Dye diffusion", "m²/s", Number(Range::new(0.0, 1e3)), Live, Logarithmic(1e-9, 1e-2);
    }

    /// The solver.
    solver: Solver {
        /// "wcsph" is weakly compressible. "dfsph" solves for the pressure, and is slower.
        method: Method = Method::Wcsph, "Method", "", Word(Method::WORDS), Restart, Slider::None;
        /// The most that the liquid may be squeezed on average; less takes shorter steps. A given k overrides it.
        compression: f64 = 0.01, "Compression", "", Number(Range::new(1e-5, 0.2)), Live, Logarithmic(0.0001, 0.1);
    }

    /// The picture. Nothing here changes the result.
    view: View {
        /// "water" is a live surface, "traced" follows rays through the liquid, and "particles" shows spheres coloured by a quantity.
        style: Style = Style::Water, "Style", "", Word(Style::WORDS), Live, Slider::None;
        /// Pixels drawn for each one shown, along a side; in the traced style, more passes. "auto" is 1, but the window adapts it.
        quality: Option<f64> = None, "Quality", "", NumberOrAuto(Range::new(0.25, 4.0)), Live, Linear(0.25, 2.0);
        /// The liquid's colour, as red, green and blue.
        color: DVec3 = dvec3(0.45, 0.78, 0.88), "Colour", "", Vector(SHARE), Live, Slider::None;
        /// The colour of liquid that is full of dye.
        dye_color: DVec3 = dvec3(0.8, 0.05, 0.35), "Dye colour", "", Vector(SHARE), Live, Slider::None;
        /// How far light goes before it takes that colour, in sides of a cube that holds the liquid.
        clarity: f64 = 0.6, "Clarity", "", Number(Range::new(1e-3, 1e3)), Live, Logarithmic(0.02, 10.0);
        /// How readily spray, foam and bubbles form.
        foam: f64 = 1.0, "Foam", "", Number(Range::new(0.0, 100.0)), Live, Linear(0.0, 4.0);
        /// The sun's strength.
        sun: f64 = 1.0, "Strength", "", Number(Range::new(0.0, 10.0)), Live, Linear(0.0, 2.0);
        /// The sun's height above the horizon.
        sun_elevation: f64 = 48.0, "Elevation", "°", Number(Range::new(5.0, 90.0)), Live, Linear(5.0, 90.0);
        /// Where the sun stands: 0 is toward +z, and 90 toward +x.
        sun_azimuth: f64 = -130.0, "Azimuth", "°", Number(ANGLE), Live, Linear(-180.0, 180.0);
        /// What colours the spheres of the "particles" style.
        color_by: Field = Field::Speed, "Colour by", "", Word(Field::WORDS), Live, Slider::None;
        /// The share of the tank whose liquid is hidden, from the high end of each axis.
        cut: DVec3 = DVec3::ZERO, "Cut away", "", Vector(SHARE), Live, Linear(0.0, 1.0);
        /// Simulated seconds per second in a video, and in the window if the device keeps up.
        time_scale: f64 = 1.0, "Time scale", "×", Number(Range::new(1e-6, 1e6)), Live, Logarithmic(0.01, 10.0);
        /// The memory in which the window keeps earlier states to rewind to.
        rewind_memory: f64 = 1000.0, "Rewind", "MB", Number(Range::new(0.0, 1e6)), Live, Logarithmic(10.0, 16000.0);
    }

    /// Where the picture is taken from. The mouse moves these, and Save stores them.
    camera: Viewpoint {
        /// Around the tank: 0 looks from +z, and 90 from +x. "auto" is 24, or 0 for a thin slab.
        yaw: Option<f64> = None, "Yaw", "°", NumberOrAuto(ANGLE), Live, Slider::None;
        /// Above the horizon. "auto" is 23, or 0 for a thin slab.
        pitch: Option<f64> = None, "Pitch", "°", NumberOrAuto(PITCH), Live, Slider::None;
        /// At 1 the tank fills the picture; 2 is half as far away.
        zoom: f64 = 1.0, "Zoom", "×", Number(ZOOM), Live, Logarithmic(0.3, 10.0);
        /// From the middle of the tank to what the camera looks at.
        shift: DVec3 = DVec3::ZERO, "Shift", "m", Vector(COORDINATE), Live, Slider::None;
        /// How fast the camera circles the tank from that yaw, per simulated second.
        orbit: f64 = 0.0, "Orbit", "°/s", Number(Range::new(-1e6, 1e6)), Live, Linear(-90.0, 90.0);
    }

    /// The files that `undine run --out` writes, and the frames of a video.
    output: Output {
        /// Frames per simulated second.
        fps: f64 = 30.0, "Frame rate", "1/s", Number(Range::new(1e-6, 1e6)), Files, Slider::None;
        /// Rows of probes.csv per simulated second.
        probe_rate: f64 = 200.0, "Probe rate", "1/s", Number(Range::new(1e-6, 1e5)), Restart, Slider::None;
        /// Whether to write the particles, as one file a frame.
        particles: bool = true, "Particles", "", Flag, Files, Slider::None;
        /// The format of those files.
        particle_format: ParticleFormat = ParticleFormat::Vtk, "Their format", "", Word(ParticleFormat::WORDS), Files, Slider::None;
        /// What they hold besides the positions. A run with neither dye nor further liquids leaves out the dye.
        fields: [bool; 6] = [true; 6], "Fields", "", Set(&FIELDS), Files, Slider::None;
        /// Whether to write the liquid's closed surface, as one mesh a frame.
        surface: bool = false, "Surface", "", Flag, Files, Slider::None;
        /// The format of those meshes, and of the solids'.
        mesh_format: MeshFormat = MeshFormat::Ply, "Its format", "", Word(MeshFormat::WORDS), Files, Slider::None;
        /// Whether to write the foam's particles, of which view.foam sets the amount.
        foam: bool = false, "Foam", "", Flag, Files, Slider::None;
        /// Simulated seconds between checkpoints. With 0 there is one only at the end and at Ctrl-C.
        checkpoint_every: f64 = 0.0, "Checkpoints", "s", Number(Range::new(0.0, 1e7)), Files, Slider::None;
    }
}

impl Output {
    pub fn has_frame_files(&self) -> bool {
        self.particles || self.surface || self.foam
    }
}
