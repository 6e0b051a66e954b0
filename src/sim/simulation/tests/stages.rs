use std::sync::LazyLock;

use glam::{DVec3, UVec2, Vec4};

use super::reference::{Particle, Reference};
use crate::gpu::{Buffer, Device, DeviceKind, Gpu, Kernel, Program, Recipe, Scan};
use crate::scene::{Phase, Scene};
use crate::sim::simulation::start::Seed;
use crate::sim::state::{Field, Layout, MAP_WORDS};
use crate::sim::step::stages;
use crate::sim::{Footprint, Model, Simulation};

static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::choose(None).unwrap());

const COUNT: usize = 1500;

/// Random particles: `piled` of them within one h of a corner, the rest within `reach` of it.
fn cloud(device: &Device, seed: u64, set: &[&str], reach: f64, piled: usize, map_words: usize) -> Simulation {
    let text = "domain.max = [0.2, 0.11, 0.1]\ndomain.friction = 0.8\ndomain.speed_loss = 0.25\n\
                fluid = { spacing = 0.01, viscosity = 0.05, k = 50 }\n[[fill]]\nmax = [0.1, 0.1, 0.1]";
    let set: Vec<_> = set.iter().map(|set| set.to_string()).collect();
    let mut model = Model::new(&Scene::parse("cloud", text, &set).unwrap(), 0).unwrap();
    model.supply.capacity = COUNT as u64;
    let (tank, layout) =
        (model.tank(), Layout { map_words, ..Footprint::on(device, &model).unwrap().layout });
    let mut simulation = Simulation::empty(&Gpu::open(device).unwrap(), layout, model).unwrap();

    let mut random = fastrand::Rng::with_seed(seed);
    let mut unit = || DVec3::from_array([(); 3].map(|()| random.f64()));
    let particles: Vec<_> = (0..COUNT)
        .map(|index| {
            let room = if index < piled { DVec3::splat(0.023) } else { tank.size().min(DVec3::splat(reach)) };
            // Every other cloud is calm enough for the correction.
            let (position, speed) =
                ((tank.min + unit() * room).as_vec3(), if seed.is_multiple_of(2) { 2.0 } else { 0.1 });
            Seed { position, velocity: (speed * (2.0 * unit() - 1.0)).as_vec3(), phase: Phase::default() }
        })
        .collect();
    simulation.place(0, &particles).unwrap();
    simulation.start(COUNT, &[]).unwrap();
    simulation
}

fn as_gpu() -> Device {
    let mut device = DEVICE.clone();
    device.kind = DeviceKind::Gpu;
    device
}

fn clouds() -> impl Iterator<Item = Simulation> {
    let cases: [(&[&str], f64, usize, usize); 9] = [
        (&[], 1.0, 0, MAP_WORDS),
        (&[], 1.0, 1200, MAP_WORDS),
        (&[], 1.0, 100, 2),
        (&["fluid.h=0.04"], 1.0, 0, MAP_WORDS),
        (&["domain.max=[500, 300, 400]"], 0.12, 50, MAP_WORDS),
        (&["domain.max=[3, 0.05, 0.05]"], 0.6, 0, MAP_WORDS),
        (&["domain.periodic=[x, y, z]"], 1.0, 300, MAP_WORDS),
        (&["domain.periodic=[x, y, z]", "domain.max=[0.07, 0.07, 0.07]"], 1.0, 0, 3),
        (&["domain.periodic=[x, z]", "domain.max=[1.5, 0.06, 0.08]"], 2.0, 0, MAP_WORDS),
    ];
    let on = move |device: Device, count| {
        (0..count)
            .zip(cases)
            .map(move |(seed, (set, reach, piled, words))| cloud(&device, seed, set, reach, piled, words))
    };
    // A CPU runs the kernels in the shape that GPUs get, too.
    on(DEVICE.clone(), 9).chain(on(as_gpu(), 9))
}

/// A field as the last step's sort left it, or as that step did.
enum Version {
    Sorted,
    Last,
}
use Version::{Last, Sorted};

/// With these versions of the position and of the velocity.
fn read(simulation: &Simulation, [of_position, of_velocity]: [Version; 2]) -> Reference<'_> {
    let particles = &simulation.state.particles;
    let values = |field, version| {
        let values = if let Sorted = version { particles.sorted(field) } else { &particles[field] };
        Vec::from_iter(
            values.as_ref().unwrap().cast::<Vec4>().read(0..COUNT).unwrap().into_iter().map(Vec4::as_dvec4),
        )
    };
    let (position, velocity) = (values(Field::Position, of_position), values(Field::Velocity, of_velocity));
    let (pressure, density) = (values(Field::Position, Last), values(Field::Velocity, Last));
    let jitter = values(Field::Jitter, Sorted);
    let particle = |index: usize| Particle {
        position: position[index].truncate(),
        velocity: velocity[index].truncate(),
        slip: DVec3::ONE,
        flip: DVec3::ONE,
        density: density[index].w,
        pressure: pressure[index].w * density[index].w.powi(2),
        jitter: jitter[index].truncate(),
        agitation: jitter[index].w,
    };
    Reference { simulation, particles: (0..COUNT).map(particle).collect() }
}

fn ids(simulation: &Simulation) -> Vec<u32> {
    simulation.state.particles.read(Field::Id, 0..COUNT).unwrap()
}

/// For each slot after a step, the slot that its particle had before.
fn step_and_trace(simulation: &mut Simulation) -> Vec<usize> {
    let mut slot_of = vec![0; COUNT];
    ids(simulation).iter().enumerate().for_each(|(slot, &id)| slot_of[id as usize] = slot);
    simulation.advance(1).unwrap();
    ids(simulation).iter().map(|&id| slot_of[id as usize]).collect()
}

/// Runs a kernel that writes two numbers a particle.
fn inspect(simulation: &Simulation, body: &str) -> Vec<UVec2> {
    let source = format!(
        "kernel void inspect(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status,
                             global const float4 *position, global uint2 *found) {{
            uint i = get_global_id(0);
            if (i >= status->count) return;
            float3 here = position[i].xyz;
            {body}
        }}"
    );
    let recipe = stages::recipe(&simulation.model)
        .generate("inspect.cl", format!("#include \"neighbours/around.cl\"\n{source}"))
        .with("inspect.cl");
    let kernel = Kernel::new(&Program::build(&simulation.gpu, recipe).unwrap(), "inspect", "test").unwrap();
    let found = Buffer::<UVec2>::new(&simulation.gpu, COUNT).unwrap();
    kernel
        .launch(
            COUNT,
            &[&simulation.state.neighbours(), simulation.state.particles.sorted(Field::Position), &found],
        )
        .unwrap();
    found.read(0..COUNT).unwrap()
}

#[test]
fn scan_sums_what_comes_before() {
    let gpu = Gpu::open(&as_gpu()).unwrap();
    let program = Program::build(&gpu, Recipe::new(&[Scan::FILE])).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for len in [8, 4096, 100_008, 3_000_000] {
        let values: Vec<_> = (0..len).map(|_| random.u32(0..9)).collect();
        let buffer = Buffer::new(&gpu, len).unwrap();
        buffer.write(0, &values).unwrap();
        Scan::new(&gpu, &program, len, "scan").unwrap().run(&buffer).unwrap();
        let expected: Vec<_> =
            values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
        assert!(buffer.read(0..len).unwrap() == expected);
    }
}

#[test]
fn hash_and_sort_are_a_stable_sort_by_cell() {
    for mut simulation in clouds() {
        let before = step_and_trace(&mut simulation);
        let cells: Vec<_> = inspect(&simulation, "found[i].x = cell_of(here, &grid);")
            .iter()
            .map(|found| found.x as usize)
            .collect();
        assert!(cells.iter().zip(&before).is_sorted_by(|a, b| a < b));

        let table = simulation.state.layout.cells;
        let starts: Vec<_> =
            (0..table).map(|cell| cells.partition_point(|&other| other < cell) as u32).collect();
        assert!(simulation.state.cell_start.read(0..table).unwrap() == starts);
        let mut ids = ids(&simulation);
        ids.sort();
        assert!(ids.into_iter().eq(0..COUNT as u32));
    }
}

/// Checks that `search` comes once to each particle within `reach(simulation)`, and returns the most that it found.
/// More than `tenths` of the particles must be clear enough of rounding to compare.
fn finds_each_once(search: &str, tenths: usize, reach: impl Fn(&Simulation) -> f64) -> u32 {
    let mut most = 0;
    for simulation in clouds() {
        let (reference, reach) = (read(&simulation, [Sorted, Last]), reach(&simulation));
        // The count, and a sum of squares that tells which ones they are.
        let body = format!(
            "uint2 sum = 0;
            float reach = {};
            {search} {{
                uint within = all_bits(pair.distance_squared < reach * reach ? LANE_BIT : (lane_bits)(0));
                for (uint lane = 0; lane < LANES; lane++)
                    if (within >> lane & 1) sum += (uint2)(1, (pair.index + lane) * (pair.index + lane));
            }}
            found[i] = sum;",
            format_args!("{:.3}f * params.h", reach / simulation.live.h())
        );
        let all = reference.with_images(false);
        let mut compared = 0;
        for (me, found) in reference.particles.iter().zip(inspect(&simulation, &body)) {
            let within = |radius: f64| {
                let near = all.iter().filter(|(_, other)| me.position.distance(other.position) < radius);
                near.fold(UVec2::ZERO, |sum, &(index, _)| {
                    sum.wrapping_add(UVec2::new(1, (index * index) as u32))
                })
            };
            // Single precision may go either way with a pair that is that far apart.
            if within(reach * (1.0 - 1e-5)) == within(reach * (1.0 + 1e-5)) {
                assert_eq!(found, within(reach));
                (most, compared) = (most.max(found.x), compared + 1);
            }
        }
        assert!(compared > COUNT * tenths / 10);
    }
    most
}

#[test]
fn the_map_holds_every_neighbour_once() {
    let search = "FOR_EACH_NEIGHBOUR(i, here, here, position, pair)";
    assert!(finds_each_once(search, 9, |simulation| simulation.live.h()) > 1000);
}

#[test]
fn the_far_search_comes_to_every_particle_once() {
    let reach = |simulation: &Simulation| {
        let (h, narrowest) = (simulation.live.h(), simulation.model.tank().size().min_element());
        if simulation.model.periodic()[0] && narrowest < 4.0 * h { 1.5 * h } else { 2.0 * h }
    };
    assert!(finds_each_once("FOR_EACH_FAR(here, reach, position, pair)", 8, reach) > 1000);
}

#[test]
fn density_and_pressure_match_brute_force() {
    let mut under_suction = 0;
    for mut simulation in clouds() {
        let last = read(&simulation, [Last, Last]).particles;
        let before = step_and_trace(&mut simulation);
        let (now, params) = (read(&simulation, [Sorted, Last]), simulation.state.params);
        for ((particle, density), slot) in now.particles.iter().zip(now.densities()).zip(before) {
            assert!((particle.density / density - 1.0).abs() < 5e-5, "{} is not {density}", particle.density);
            let pressure =
                50.0 * (density - 1000.0 + f64::from(params.sound_damping) * (density - last[slot].density));
            // Suction may be held back.
            let rounding = 1e-4 * 50.0 * density;
            assert!((pressure - rounding..pressure.max(0.0) + rounding).contains(&particle.pressure));
            under_suction += usize::from(particle.pressure < 0.0);
        }
    }
    assert!(under_suction > 100, "{under_suction}");
}

#[test]
fn acceleration_and_kick_match_brute_force() {
    for mut simulation in clouds() {
        simulation.advance(1).unwrap();
        assert!(simulation.state.params.explicit_viscosity > 0.0, "the reference has no viscous solve");
        let (before, after) = (read(&simulation, [Last, Sorted]), read(&simulation, [Last, Last]));
        let particles = &simulation.state.particles;
        let limits =
            particles.sorted(Field::LeastPressure).as_ref().unwrap().cast::<f32>().read(0..COUNT).unwrap();
        let airless = particles.read::<f32>(Field::Airless, 0..COUNT).unwrap();
        let least_pressures =
            Vec::from_iter(limits.iter().zip(airless).map(|(least, airless)| least * airless));
        let expected = before.accelerations(&read(&simulation, [Sorted, Sorted]).moments(), &least_pressures);
        // Packed velocities and stresses have 11 bits, and the filter's term 7. A CPU's native roots may be
        // rough too, and the slope magnifies that for a neighbour near the kernel's edge.
        let rounding = if simulation.gpu.device.lanes() == 1 { 1e-2 } else { 5e-3 };
        for ((before, after), (expected, size)) in before.particles.iter().zip(&after.particles).zip(expected)
        {
            let found = (after.velocity - before.velocity) / simulation.clock.step();
            assert!(
                found.distance(expected) < rounding * size + 1e-6 / simulation.clock.step(),
                "{found} is not {expected}"
            );
        }
        let found = simulation.state.particles.read::<Vec4>(Field::Jitter, 0..COUNT).unwrap();
        for (found, (jitter, agitation)) in found.into_iter().map(Vec4::as_dvec4).zip(before.disorder()) {
            let expected = jitter.extend(agitation);
            assert!(
                found.distance(expected) < rounding * (expected.length() + 0.01),
                "{found} is not {expected}"
            );
        }
    }
}

/// Once the random cloud has evened out, so that suction and the shift act; and with maps too, that lack room for some rows.
#[test]
fn liquid_with_no_walls_keeps_its_momentum() {
    let set = [
        "domain.periodic=[x, y, z]",
        "domain.gravity=[0, 0, 0]",
        "domain.max=[0.14, 0.11, 0.1]",
        "fluid.k=500",
    ];
    for (device, words) in [(DEVICE.clone(), MAP_WORDS), (DEVICE.clone(), 2), (as_gpu(), 2)] {
        let mut simulation = cloud(&device, 1, &set, 1.0, 0, words);
        let [before, after] = [300, 30].map(|steps| {
            simulation.advance(steps).unwrap();
            Vec::from_iter(read(&simulation, [Last, Last]).particles.iter().map(|particle| particle.velocity))
        });
        assert!(read(&simulation, [Last, Last]).particles.iter().any(|particle| particle.pressure < 0.0));
        let change = after.iter().sum::<DVec3>() - before.iter().sum::<DVec3>();
        let speeds: f64 = after.iter().map(|velocity| velocity.length()).sum();
        assert!(change.length() < 1e-5 * speeds, "{change} of {speeds}, with {words} words");
    }
}

#[test]
fn drift_moves_wraps_and_bounces() {
    let mut bounces = 0;
    for mut simulation in clouds() {
        // The first step also scatters them.
        simulation.advance(1).unwrap();
        let last = read(&simulation, [Last, Last]).particles;
        let before = step_and_trace(&mut simulation);
        let tank = simulation.model.tank();
        for (now, slot) in read(&simulation, [Sorted, Sorted]).particles.iter().zip(before) {
            let free = last[slot].position + last[slot].velocity * simulation.clock.step();
            for axis in 0..3 {
                let (depth, held_at) = (
                    (free - tank.min).min(tank.max - free)[axis],
                    (now.position - tank.min).min(tank.max - now.position)[axis],
                );
                if simulation.model.periodic()[axis] || depth > 0.003 {
                    let laps = (now.position[axis] - free[axis]) / tank.size()[axis];
                    assert!((laps - laps.round()).abs() * tank.size()[axis] < 1e-6 && held_at > -1e-6);
                    assert_eq!(now.velocity[axis], last[slot].velocity[axis]);
                } else if depth < 0.002
                    && (free[axis] - tank.center()[axis]) * last[slot].velocity[axis] > 0.0
                {
                    assert!((0.0019..0.0031).contains(&held_at));
                    assert!((now.velocity[axis] + 0.75 * last[slot].velocity[axis]).abs() < 1e-5);
                    bounces += 1;
                }
            }
        }
    }
    assert!(bounces > 20);
}

#[test]
fn a_runaway_stops_the_run_with_its_time_and_place() {
    for speed in [f32::NAN, f32::INFINITY, 1e6] {
        let mut simulation = cloud(&DEVICE, 0, &[], 1.0, 0, MAP_WORDS);
        simulation.advance(3).unwrap();
        simulation
            .state
            .particles
            .write(Field::Velocity, 700, [Vec4::new(speed, 0.0, 0.0, 1000.0)].into_iter())
            .unwrap();
        let error = simulation.advance(50).unwrap_err();
        assert!(
            error.message.contains("diverged at t = 0.00") && error.message.contains("near ["),
            "{error}"
        );
        assert!(error.help.unwrap().contains("fluid.k"));
        assert!(simulation.advance(1).is_err());
    }
}

#[test]
fn a_build_error_names_the_real_file_and_line() {
    let recipe = Recipe::new(&["outer.cl"])
        .generate(
            "outer.cl",
            "// One.\n#include \"inner.cl\"\nkernel void outer(void) { second_fault; }\n".into(),
        )
        .generate("inner.cl", "// One.\n// Two.\n// Three.\nvoid inner(void) { first_fault; }\n".into());
    let message = Program::build(&Gpu::open(&DEVICE).unwrap(), recipe).err().unwrap().message;
    assert!(message.contains("kernels/inner.cl:4:") && message.contains("kernels/outer.cl:3:"), "{message}");
}
