//! What the host and the kernels share. Positions are relative to the model's origin.

use glam::{DAffine3, DQuat, DVec3, Vec3};

crate::gpu::device_structs! {
    /// The live values. Kernels get a copy with each launch, so a slider needs no rebuild.
    Params {
        tank_min: Vec3,
        tank_max: Vec3,
        /// As the tank's corners, but far away where a face has no wall.
        wall_min: Vec3,
        wall_max: Vec3,
        gravity: Vec3,
        h: f32,
        inverse_h: f32,
        /// Between particles at the present rest density.
        spacing: f32,
        ro0: f32,
        inverse_ro0: f32,
        k: f32,
        /// Of the liquid, in a scene that has only one.
        viscosity: f32,
        /// The same, but 0 where the viscous solve takes it.
        explicit_viscosity: f32,
        air_pressure: f32,
        /// That which surface tension puts on the outermost layers.
        skin_pressure: f32,
        friction: f32,
        speed_loss: f32,
        /// How much closer particles pack than the lattice that they start on, at the same summed density.
        packing: f32,
        /// Turns a sum of `smoothing` into a density.
        density_scale: f32,
        /// Turns `smoothing_slope` × offset into −m ∇W.
        slope_scale: f32,
        /// Turns a sum weighted by `smoothing_slope` into a mean.
        mean_scale: f32,
        /// Turns a jitter into the filter's term.
        filter_scale: f32,
        sound_damping: f32,
        /// The longest that sound allows an explicit step.
        sound_step: f32,
        max_step: f32,
        /// The farthest that a particle may move in a step.
        max_move: f32,
        /// A particle faster than this has diverged.
        runaway_speed: f32,
        mass: f32,
        /// The highest pressure over ro0, and what one layer of particles adds to it.
        specific_energy: f32,
        layer_energy: f32,
        /// The highest pressure that the scene should reach, whatever the run measures.
        expected_pressure: f32,
        /// One over the steps that sound takes to cross the liquid.
        per_crossing: f32,
        /// The most particles that emitters may bring the count to.
        room: u32,
        solid_count: u32,
        drain_count: u32,
        emitter_count: u32,
        /// Whether the tank and fixed solids have their impulses entered too, for a probe.
        keeps_books: u32,
        /// A body's impulses are spread over this many sums, so that particles seldom queue at one.
        impulse_buckets: u32,
        /// How fast bodies that overlap are moved apart, at most.
        parting_speed: f32,
        inverse_field_cell: f32,
        field_reach: f32,
    }

    /// One of the scene's liquids.
    Liquid {
        /// The mass of a particle, over `Params.mass`.
        mass_ratio: f32,
        viscosity: f32,
        surface_tension: f32,
    }

    /// See `kernels/physics/tension.cl`.
    Tension {
        inverse_reach: f32,
        /// Turns the kernel's sum into a share of the surroundings.
        weight: f32,
        /// The share from which a particle is not exposed.
        full: f32,
        /// A particle's energy per kg and per N/m: at full exposure, and gained behind a wall.
        cohesion: f32,
        adhesion: f32,
    }

    /// See `kernels/physics/incompressible.cl`.
    Solver {
        /// The mean that is allowed.
        compression: f32,
        most_stiffness_ratio: f32,
        most_iterations: u32,
    }

    /// A unit quaternion.
    Rotor {
        axis: Vec3,
        w: f32,
    }

    Matrix {
        x: Vec3,
        y: Vec3,
        z: Vec3,
    }

    /// Where a frame is, and how it moves, in the frame around it.
    Pose {
        position: Vec3,
        rotation: Rotor,
        velocity: Vec3,
        spin: Vec3,
    }

    /// One of the `MOTION_` kinds.
    Motion {
        kind: u32,
        center: Vec3,
        /// The axis, or the amplitude.
        vector: Vec3,
        angular_speed: f32,
        /// Cycles a tick, times 2⁶⁴.
        rate_high: u32,
        rate_low: u32,
        first_knot: u32,
        knots: u32,
    }

    /// A row of a motion's table.
    Knot {
        ticks: u64,
        pose: Pose,
        acceleration: Vec3,
        spin_rate: Vec3,
        unused: u32,
    }

    /// The tank in the scene, and the apparent forces in it.
    TankFrame {
        pose: Pose,
        last_pose: Pose,
        gravity: Vec3,
        spin: Vec3,
        spin_rate: Vec3,
        /// What the mouse adds to its motion.
        shift: Vec3,
        shift_rate: Vec3,
        tilt: Vec3,
        tilt_rate: Vec3,
    }

    /// The mouse, in the tank's frame.
    Hand {
        point: Vec3,
        /// The line of sight through `point`.
        sight: Vec3,
        radius: f32,
        /// The acceleration toward that line; negative pushes.
        pull: f32,
        /// Whether it dyes the liquid there.
        dyes: u32,
        /// The number of the body that it holds, plus one; else 0.
        held: u32,
        held_at: Vec3,
        tank_shift: Vec3,
        tank_tilt: Vec3,
        /// How fast things follow it, 1/s.
        quickness: f32,
        top_speed: f32,
    }

    /// A shape of one of the `FORM_` kinds, in the frame of its solid.
    Form {
        kind: u32,
        hollow: u32,
        middle: Vec3,
        half_size: Vec3,
        axis: Vec3,
        radius: f32,
        half_length: f32,
        field_origin: Vec3,
        bricks_x: u32,
        bricks_y: u32,
        bricks_z: u32,
        first_brick: u32,
    }

    /// What is constant of a solid or a drain. Its frame starts at its centre of mass, its hinge or
    /// its motion's centre.
    Solid {
        form: Form,
        motion: Motion,
        /// Negative to follow the tank's.
        friction: f32,
        /// 0 unless it is a free body.
        mass: f32,
        volume: f32,
        mass_center: Vec3,
        principal: Rotor,
        inertia: Vec3,
        is_hinged: u32,
        /// A bit for each axis that it cannot move along, and then for each that it cannot turn about.
        locked: u32,
        /// Applied.
        force: Vec3,
        torque: Vec3,
        /// To its farthest point that the liquid can reach.
        radius: f32,
        first_point: u32,
        /// How far around it a drain takes liquid.
        margin: f32,
    }

    /// One of the `PROBE_` kinds, at a place in the frame of its solid or of the tank.
    Probe {
        kind: u32,
        solid: u32,
        at: Vec3,
        /// From a point on a container's wall to its inner side; else zero.
        inward: Vec3,
        form: Form,
    }

    /// What changes of a solid.
    Body {
        pose: Pose,
        last_move: Vec3,
        last_rotation: Rotor,
        /// The box around all that it can touch.
        middle: Vec3,
        reach: Vec3,
        /// With the liquid's added mass; zero unless it is free.
        inverse_mass: Matrix,
        inverse_inertia: Matrix,
        /// Of the liquid in gaps too narrow for particles.
        film_force: Vec3,
        film_torque: Vec3,
        film_on_tank: Vec3,
        /// What it has taken from the liquid in this step, for the probes.
        impulse: Vec3,
        moment: Vec3,
    }

    Spring {
        solid: u32,
        /// In the solid's frame.
        at: Vec3,
        anchor: Vec3,
        stiffness: f32,
        length: f32,
        damping: f32,
    }

    Contact {
        other: u32,
        arm: Vec3,
        other_arm: Vec3,
        normal: Vec3,
        /// Along the normal.
        least_speed: f32,
        /// The impulses so far, along the normal and across it.
        push: f32,
        grip: Vec3,
    }

    Emitter {
        start: u64,
        stop: u64,
        at: Vec3,
        direction: Vec3,
        across: Vec3,
        radius: f32,
        speed: f32,
        most_sites: u32,
        liquid: f32,
        dye: f32,
    }

    /// What changes of an emitter.
    Nozzle {
        /// Less than the emitter's where it holds back.
        speed: f32,
        /// How far the jet has gone since its last layer, in layers.
        layers: f32,
        /// How far it must still go, once it has stopped, for the nozzle to be empty.
        to_empty: f32,
        sites: u32,
        radius: f32,
        /// Of the layer that is due: its place after the last particle, its ids, and how far out it is.
        first_slot: u32,
        first_id: u32,
        ahead: f32,
        /// The pressure before it: this step's sum and count, and their mean over time.
        pressure_sum: u32,
        sensed: u32,
        back_pressure: f32,
    }

    /// How space maps to the cell table: see `kernels/lib/grid.cl`.
    Grid {
        cells_per_metre: Vec3,
        /// In cells. It starts the rows at the floor and a wall, so that few warps have particles beside those.
        shift: Vec3,
        cell_over_h: Vec3,
        /// The tank's size, for its periodic axes.
        period: Vec3,
        /// See `kernels/neighbours/`: ranges in a metre, and the length of a packed coordinate's last bit.
        tag_laps: Vec3,
        packed_laps: Vec3,
        packed_step: Vec3,
        cells_per_h: f32,
        h_squared: f32,
        /// Cells in a row of the table.
        columns: u32,
        column_offset: i32,
        rows_y: i32,
        rows_z: i32,
        stride_y: u32,
        stride_z: u32,
        /// How many places a row can start at.
        row_starts: u32,
        /// Words of the neighbour map a particle.
        map_words: u32,
        /// The length of a plane of sources.
        plane: u32,
    }

    /// The part of the state that is not a particle's. The host reads it after a batch of steps.
    Status {
        ticks: u64,
        diverged_ticks: u64,
        /// Particles alive.
        count: u32,
        /// Those after them that the emitters have made, for the next step to take in.
        born: u32,
        /// Those that this step started with, of which it may remove some.
        slots: u32,
        next_id: u32,
        tank: TankFrame,
        /// Seconds that the step moves the particles for.
        drift: f32,
        /// Seconds that it accelerates them for: the same, except at the start.
        kick: f32,
        /// The bits of the greatest speed, if it shortens the next step; else 0.
        fastest: u32,
        diverged: u32,
        diverged_at: Vec3,
        /// Of the density solve: the stiffness that it plans for, over k, and its last count.
        stiffness_ratio: f32,
        iterations: u32,
        /// Whether the liquid has a surface to the air at the start.
        starts_open: u32,
        /// Whether any of it is then beside a solid.
        starts_beside_solid: u32,
        /// Set while the density is found for the first time, which finds those out.
        first_pass: u32,
        padding: u32,
    }

    /// A particle's cell, and its place among those that have arrived there.
    SortKey {
        cell: u32,
        arrival: u32,
    }

    /// A time within the last step.
    Moment {
        /// Seconds before the step's end.
        rewind: f32,
        /// How much of the step's change of velocity has happened by then.
        share_of_kick: f32,
        tank: Pose,
    }

    /// A work-group's sums over its particles. Energies and momentum are over `Params.mass`.
    Totals {
        kinetic: f32,
        potential: f32,
        elastic: f32,
        top_speed_squared: f32,
        compression: f32,
        pressure: f32,
        kinetic_in_tank: f32,
        angular_momentum: Vec3,
    }

    /// A particle as outputs see it.
    Sample {
        position: Vec3,
        velocity: Vec3,
        density: f32,
        pressure: f32,
    }
}

impl From<DQuat> for Rotor {
    fn from(rotation: DQuat) -> Self {
        Self { axis: rotation.xyz().as_vec3(), w: rotation.w as f32 }
    }
}

impl Pose {
    pub fn at_rest(position: DVec3, rotation: DQuat) -> Self {
        Self { position: position.as_vec3(), rotation: rotation.into(), ..Self::default() }
    }

    pub fn rotation(&self) -> DQuat {
        DQuat::from_vec4(self.rotation.axis.extend(self.rotation.w).as_dvec4())
    }

    /// As it was `seconds` ago.
    pub fn rewound(self, seconds: f32) -> Self {
        let rotation = DQuat::from_scaled_axis((-seconds * self.spin).as_dvec3()) * self.rotation();
        Self { position: self.position - seconds * self.velocity, rotation: rotation.into(), ..self }
    }

    pub fn placement(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation().normalize(), self.position.as_dvec3())
    }
}
