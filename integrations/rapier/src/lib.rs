//! Gives a Heightforge scene to Rapier: its colliders as solids, and its volumes as sensors.

use std::error::Error;

use hf_level::{Scene, model_collider_materials};
use hf_synth::Collider as Shape;
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A physics world, and what each of its colliders is.
pub struct Physics {
    /// It has been stepped once, so it answers queries.
    pub world: PhysicsWorld,
    /// By a collider's `user_data`: a solid's material, or the name of a sensor's volume.
    pub names: Vec<String>,
}

impl Physics {
    /// Fails at a shape that Rapier refuses.
    pub fn new(scene: &Scene) -> Outcome<Self> {
        let (mut physics, nodes) =
            (Self { world: PhysicsWorld::new(), names: Vec::new() }, scene.nodes());
        for node in &nodes {
            #[expect(clippy::disallowed_types, reason = "physics results are not baked bytes")]
            let place = Pose::from_mat4(rapier3d::glamx::Mat4::from_cols_array(
                &node.part.transform.matrix(),
            ));
            for (shape, material) in node.part.colliders.iter().zip(scene.collider_materials(node))
            {
                physics.add(builder(shape, Vector::ONE)?, place, material);
            }
        }
        let objects = scene.objects.iter().filter_map(|one| {
            Some((
                one.model.as_ref()?,
                vec![(pose(one.position, one.rotation), Vector::from(one.scale))],
            ))
        });
        let scatters = scene.scatter.iter().map(|scatter| {
            let all = scatter.instances.iter();
            let places =
                all.map(|one| (pose(one.position(), one.rotation()), Vector::splat(one.scale())));
            (&scatter.model, places.collect())
        });
        for (model, places) in objects.chain(scatters) {
            for (shape, material) in model.colliders.iter().zip(model_collider_materials(model)) {
                let shared = builder(shape, Vector::ONE)?;
                for &(place, scale) in &places {
                    // Rapier has no scale, so only copies of the model's own size can share its shape.
                    let own =
                        if scale == Vector::ONE { shared.clone() } else { builder(shape, scale)? };
                    physics.add(own, place, material);
                }
            }
        }
        for volume in scene.volumes(&nodes) {
            for piece in &volume.pieces {
                let sensor = builder(piece, volume.scale.into())?.sensor(true);
                physics.add(sensor, pose(volume.position, volume.rotation), &volume.name);
            }
        }
        physics.world.step();
        Ok(physics)
    }

    fn add(&mut self, builder: ColliderBuilder, place: Pose, name: &str) {
        let place = place * builder.position;
        self.world
            .insert_collider(builder.position(place).user_data(self.names.len() as u128), None);
        self.names.push(name.to_owned());
    }

    /// What a character collides with, which leaves out the sensors.
    pub fn solids(&self) -> QueryPipeline<'_> {
        self.world.query_pipeline().with_filter(QueryFilter::default().exclude_sensors())
    }

    /// The names of the volumes that a point is in.
    pub fn volumes_at(&self, point: Vector) -> Vec<&str> {
        let sensors =
            self.world.query_pipeline().with_filter(QueryFilter::default().exclude_solids());
        sensors
            .intersect_point(point)
            .map(|(_, sensor)| &*self.names[sensor.user_data as usize])
            .collect()
    }

    /// The material of what is under a point, for footsteps.
    pub fn material_under(&self, point: Vector) -> Option<&str> {
        let (hit, _) = self.solids().cast_ray(&Ray::new(point, Vector::NEG_Y), 100.0, true)?;
        Some(&self.names[self.world.colliders[hit].user_data as usize])
    }
}

fn pose(position: [f32; 3], rotation: [f32; 4]) -> Pose {
    Pose::from_parts(position.into(), Rotation::from_array(rotation))
}

fn builder(shape: &Shape, scale: Vector) -> Outcome<ColliderBuilder> {
    let (scaled, is_even) =
        (|point: [f32; 3]| Vector::from(point) * scale, scale == Vector::splat(scale.x));
    Ok(match *shape {
        Shape::Box { centre, size } => {
            let half = scaled(size) / 2.0;
            ColliderBuilder::cuboid(half.x, half.y, half.z).translation(scaled(centre))
        }
        Shape::Sphere { centre, radius } if is_even => {
            ColliderBuilder::ball(radius * scale.x).translation(scaled(centre))
        }
        Shape::Capsule { centre, radius, height } if is_even => {
            ColliderBuilder::capsule_y((height / 2.0 - radius) * scale.x, radius * scale.x)
                .translation(scaled(centre))
        }
        Shape::Convex { .. } | Shape::Sphere { .. } | Shape::Capsule { .. } => {
            let points: Vec<_> = shape.to_triangles().0.into_iter().map(scaled).collect();
            ColliderBuilder::convex_hull(&points).ok_or("a flat hull")?
        }
        Shape::Heightfield { width, spacing, ref heights, ref holes } => {
            heightfield(width, spacing, heights, holes)
        }
        _ => {
            let (points, triangles) = shape.to_triangles();
            ColliderBuilder::trimesh(points.into_iter().map(scaled).collect(), triangles)?
        }
    })
}

/// Rapier's heightfield has its middle at the origin, and by default splits quads along the other diagonal.
fn heightfield(
    width: usize,
    [dx, dz]: [f32; 2],
    heights: &[f32],
    holes: &[u32],
) -> ColliderBuilder {
    let rows = heights.len() / width;
    let size = Vector::new((width - 1) as f32 * dx, 1.0, (rows - 1) as f32 * dz);
    let by_column = (0..heights.len()).map(|at| heights[at % rows * width + at / rows]).collect();
    let mut field = HeightField::with_flags(
        Array2::new(rows, width, by_column),
        size,
        HeightFieldFlags::FIX_INTERNAL_EDGES,
    );
    for quad in (0..(rows - 1) * width).filter(|quad| quad % width + 1 < width) {
        let mut status = HeightFieldCellStatus::ZIGZAG_SUBDIVISION;
        status
            .set(HeightFieldCellStatus::CELL_REMOVED, holes.binary_search(&(quad as u32)).is_ok());
        field.set_cell_status(quad / width, quad % width, status);
    }
    ColliderBuilder::new(SharedShape::new(field)).translation(size.with_y(0.0) / 2.0)
}
