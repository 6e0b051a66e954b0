//! Shapes as `kernels/solids/forms.cl` takes them: a formula, or a distance field.

use glam::{DAffine3, DVec3, Vec3, Vec4};

use crate::error::{Error, Result};
use crate::geometry::{DistanceField, FieldScale, Mesh, Openings, Shape};
use crate::gpu::{Buffer, Gpu};
use crate::scene::{List, Motion, ObjectId, Solid};
use crate::sim::model::Model;
use crate::sim::model::resolution;
use crate::sim::state::structs::Form;
use crate::text;

pub const KINDS: [&str; 4] = ["box", "sphere", "cylinder", "field"];

/// In spacings: it gives a particle in a right-angled corner the density of its three images.
pub const CORNER_ROUNDING: f64 = 0.9;

/// Of all the fields of a scene.
const MAX_BYTES: f64 = 4e9;

/// Detail of a mesh under this many spacings is merged away: the liquid cannot feel it.
const FINEST_DETAIL: f64 = 0.7;

pub fn field_scale(model: &Model) -> FieldScale {
    let spacing = model.lattice.spacing;
    FieldScale { cell: 0.8 * spacing, band: 3.0 * spacing, reach: 0.36 * spacing, rounding: 0.0 }
}

/// All the scene's fields, one after another. None is filled before all are known to fit.
#[derive(Default)]
pub struct Fields {
    outlines: Vec<(DistanceField, Mesh, Option<Openings>, FieldScale)>,
    bytes: f64,
}

pub struct DeviceFields {
    pub bricks: Buffer<i32>,
    pub nodes: Buffer<Vec4>,
    pub list_starts: Buffer<u32>,
    pub lists: Buffer<u32>,
    pub triangles: Buffer<[Vec3; 3]>,
}

impl Fields {
    /// Describes the shape of a `solid`, or else of a drain or a probe, in a frame that starts at `pivot`.
    pub fn add(
        &mut self,
        model: &Model,
        id: ObjectId,
        shape: &Shape,
        pivot: DVec3,
        solid: Option<&Solid>,
    ) -> Result<Form> {
        let (bounds, hollow) = (shape.bounds().moved(-pivot), solid.is_some_and(|solid| solid.hollow));
        let form = Form {
            hollow: hollow.into(),
            middle: bounds.center().as_vec3(),
            half_size: (bounds.size() / 2.0).as_vec3(),
            ..Form::default()
        };
        let placed = match *shape {
            Shape::Box(_) => return Ok(Form { kind: 0, ..form }),
            Shape::Sphere { radius, .. } => return Ok(Form { kind: 1, radius: radius as f32, ..form }),
            Shape::Cylinder { from, to, radius } => {
                let (axis, length) = (to - from).as_vec3().normalize_and_length();
                return Ok(Form { kind: 2, radius: radius as f32, axis, half_length: length / 2.0, ..form });
            }
            Shape::Mesh(_) | Shape::Terrain(_) => shape.surface(),
        };

        let rounding = solid.map_or(0.0, |_| CORNER_ROUNDING * model.lattice.spacing);
        let scale = FieldScale { rounding, ..field_scale(model) };
        let mesh = placed.mesh.coarsened(
            DAffine3::from_translation(-pivot) * placed.placement,
            FINEST_DETAIL * model.lattice.spacing,
        );
        let mut region = bounds.grown(scale.band);
        if solid.is_none_or(|solid| solid.body.is_none() && solid.motion == Motion::Still)
            && model.periodic() == [false; 3]
            && id.list != List::Probe
        {
            region =
                region.intersection(model.scene.tank().moved(-pivot).grown(scale.cell)).unwrap_or(region);
        }
        let inside = (!hollow).then_some(if solid.is_some() { Openings::Open } else { Openings::Lidded });
        let field = DistanceField::outline(&mesh, inside, region, scale, MAX_BYTES - self.bytes).ok_or_else(
            || {
                let error = Error::input(format!(
                    "{id} is too large for this spacing: the meshes would take over {}",
                    text::bytes(MAX_BYTES as u64)
                ));
                model.scene.blame(
                    &[&id.to_string()],
                    error.help(resolution::advice(&model.scene, model.spacing, 2.0 * model.spacing)),
                )
            },
        )?;
        let [bricks_x, bricks_y, bricks_z] = field.size.into();
        let form = Form {
            kind: 3,
            field_origin: field.origin.as_vec3(),
            bricks_x,
            bricks_y,
            bricks_z,
            first_brick: self.outlines.iter().map(|(earlier, ..)| earlier.bricks.len() as u32).sum(),
            ..form
        };
        self.bytes += field.bytes_when_filled();
        self.outlines.push((field, mesh, inside, scale));
        Ok(form)
    }

    pub fn upload(self, gpu: &Gpu) -> Result<DeviceFields> {
        let mut all = DistanceField::default();
        for (outline, mesh, inside, scale) in self.outlines {
            all.append(outline.fill(&mesh, inside, scale));
        }
        all.list_starts.extend((!all.nodes.is_empty()).then_some(all.lists.len() as u32));
        Ok(DeviceFields {
            bricks: Buffer::from_slice(gpu, &all.bricks)?,
            nodes: Buffer::from_slice(gpu, &all.nodes)?,
            list_starts: Buffer::from_slice(gpu, &all.list_starts)?,
            lists: Buffer::from_slice(gpu, &all.lists)?,
            triangles: Buffer::from_slice(gpu, &all.triangles)?,
        })
    }
}
