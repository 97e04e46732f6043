//! Draws a clipmap over a window, with hf-synth's example shader.

use hf_grid::HeightSource;
use hf_sdf::Window;
use hf_sdf::wgpu31::wgpu::util::{DeviceExt, TextureDataOrder};
use hf_sdf::wgpu31::wgpu::{self, TextureFormat as Format, TextureUsages};
use hf_synth::{Clipmap, shaders};

/// Pixels along each side.
pub const SIZE: usize = 256;

/// A material's tint and UV scale, and the pixels of its square texture, if it has one.
pub type Look = ([f32; 4], f32, Option<Vec<[u8; 4]>>);

/// Texels along each side of a look's texture.
pub const TEXELS: u32 = 2;

pub struct Scene<'a> {
    pub window: &'a Window,
    /// The four slots, or else the materials that `ids` name.
    pub looks: &'a [Look],
    /// In the window's texels.
    pub weights: &'a [[u8; 4]],
    pub ids: &'a [[u8; 4]],
    pub sun: [f32; 4],
    pub line: [f32; 4],
}

pub struct Canvas {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
    bindings: &'static [usize],
}

impl Canvas {
    pub fn new(fragment_stage: &str) -> Self {
        let device = crate::composer().device().clone();
        let pieces = [
            shaders::MAP,
            shaders::CLIPMAP,
            shaders::BLEND,
            shaders::MATERIAL_ARRAY,
            shaders::TERRAIN,
            shaders::GRID,
        ];
        let source = pieces.map(|piece| piece.wgsl).concat()
            + include_str!("../../../hf-synth/shaders/example.wgsl");
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let positions = wgpu::VertexBufferLayout {
            array_stride: 12,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(positions)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment_stage),
                compilation_options: Default::default(),
                targets: &[Some(Format::Rgba8Unorm.into())],
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: Format::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let bindings: &[_] = match fragment_stage {
            "four_slots" => &[0, 1, 2, 3, 4, 8, 9, 10, 11],
            "full_material" => &[0, 1, 2, 3, 4, 5, 12, 13, 14],
            _ => &[0, 1, 2, 3, 4, 5, 6, 7],
        };
        Self { device, pipeline, bindings }
    }

    /// The pixels, which are 0 where nothing was drawn, and their depths. `to_clip` is column by column.
    pub fn draw(
        &self,
        scene: &Scene,
        clipmap: &Clipmap,
        viewer: [f32; 2],
        to_clip: [[f32; 4]; 4],
    ) -> (Vec<[u8; 4]>, Vec<f32>) {
        let targets = [Format::Rgba8Unorm, Format::Depth32Float]
            .map(|format| self.texture(format, [SIZE as u32, SIZE as u32, 1], &[]));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &targets[0],
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &targets[1],
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind(scene, to_clip), &[]);
        for ring in clipmap.rings(scene.window.grid(), viewer).unwrap() {
            let (mesh, uniforms) = (&clipmap.meshes()[ring.mesh], self.buffer(&ring.uniforms()));
            pass.set_bind_group(1, &self.group(1, &[uniforms.as_entire_binding()], &[0]), &[]);
            pass.set_vertex_buffer(0, self.buffer(&mesh.positions).slice(..));
            pass.set_index_buffer(self.buffer(&mesh.indices).slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.indices.len() as u32, 0, 0..1);
        }
        drop(pass);
        self.device.queue().submit([encoder.finish()]);
        (self.read(targets[0].texture()), self.read(targets[1].texture()))
    }

    fn bind(&self, scene: &Scene, to_clip: [[f32; 4]; 4]) -> wgpu::BindGroup {
        let Scene { window, looks, .. } = *scene;
        let mut uniforms = to_clip.to_vec();
        uniforms.extend(bytemuck::cast::<_, [[f32; 4]; 2]>(window.uniforms()));
        uniforms.extend([scene.sun, scene.line]);
        let slot =
            |(tint, scale, pixels): &Look| [*tint, [*scale, pixels.iter().len() as f32, 0.0, 0.0]];
        uniforms.extend(looks[..4].iter().flat_map(slot));
        let (uniforms, repeat) = (self.buffer(&uniforms), wgpu::AddressMode::Repeat);
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: repeat,
            address_mode_v: repeat,
            ..Default::default()
        });

        // Where there is no texture, any will do.
        let images: Vec<_> = looks
            .iter()
            .map(|look| look.2.clone().unwrap_or(vec![[9; 4]; TEXELS.pow(2) as usize]))
            .collect();
        let layer = |(i, look): (usize, &Look)| {
            [look.1, look.2.as_ref().map_or(-1.0, |_| i as f32), 0.0, 0.0]
        };
        let table: Vec<_> =
            looks.iter().map(|look| look.0).chain(looks.iter().enumerate().map(layer)).collect();
        let (map, count) = ([window.side(), window.side(), 1], looks.len() as u32);
        let mut views = vec![
            self.texture(Format::R32Float, map, bytemuck::cast_slice(window.heights())),
            self.texture(Format::R8Unorm, map, window.holes()),
            self.texture(Format::Rgba8Unorm, map, scene.weights.as_flattened()),
            self.texture(Format::Rgba8Unorm, map, scene.ids.as_flattened()),
            self.texture(Format::Rgba32Float, [count, 2, 1], bytemuck::cast_slice(&table)),
            self.texture(
                Format::Rgba8Unorm,
                [TEXELS, TEXELS, count],
                images.concat().as_flattened(),
            ),
        ];
        views.extend(images[..4].iter().map(|image| {
            self.texture(Format::Rgba8Unorm, [TEXELS, TEXELS, 1], image.as_flattened())
        }));
        views.extend(self.full_material(looks));
        let mut resources =
            vec![uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&sampler)];
        resources.extend(views.iter().map(wgpu::BindingResource::TextureView));
        self.group(0, &resources, self.bindings)
    }

    /// The looks as the full material takes them, all equally high and with their repeats left as they are.
    fn full_material(&self, looks: &[Look]) -> [wgpu::TextureView; 3] {
        let tinted = |(tint, _, image): &Look| {
            let texels = image.clone().unwrap_or(vec![[255; 4]; TEXELS.pow(2) as usize]);
            let tinted = |texel: [u8; 4]| {
                [0, 1, 2, 3].map(|i| (f32::from(texel[i]) * tint[i]).round() as u8)
            };
            Vec::from_iter(texels.into_iter().map(tinted))
        };
        let colors: Vec<_> = looks.iter().flat_map(tinted).collect();
        let repeats: Vec<_> = looks.iter().map(|look| [look.1, 0.0, 0.0, 0.0]).collect();
        let (count, surfaces) = (looks.len() as u32, [128, 128, 255, 255].repeat(colors.len()));
        [
            self.texture(Format::Rgba8Unorm, [TEXELS, TEXELS, count], colors.as_flattened()),
            self.texture(Format::Rgba8Unorm, [TEXELS, TEXELS, count], &surfaces),
            self.texture(Format::Rgba32Float, [count, 1, 1], bytemuck::cast_slice(&repeats)),
        ]
    }

    fn group(
        &self,
        index: u32,
        resources: &[wgpu::BindingResource],
        used: &[usize],
    ) -> wgpu::BindGroup {
        let entry =
            |&i: &usize| wgpu::BindGroupEntry { binding: i as u32, resource: resources[i].clone() };
        let (layout, entries) =
            (&self.pipeline.get_bind_group_layout(index), &Vec::from_iter(used.iter().map(entry)));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    fn buffer(&self, values: &[impl bytemuck::Pod]) -> wgpu::Buffer {
        let usage =
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
        let contents = bytemuck::cast_slice(values);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    /// With no bytes, it is blank and can be drawn on.
    fn texture(
        &self,
        format: Format,
        [width, height, layers]: [u32; 3],
        bytes: &[u8],
    ) -> wgpu::TextureView {
        let drawn_on = if bytes.is_empty() {
            TextureUsages::RENDER_ATTACHMENT
        } else {
            TextureUsages::empty()
        };
        let description = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | drawn_on,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let texture = match bytes {
            [] => self.device.create_texture(&description),
            _ => self.device.create_texture_with_data(
                &self.device.queue(),
                &description,
                TextureDataOrder::LayerMajor,
                bytes,
            ),
        };
        texture.create_view(&Default::default())
    }

    fn read<T: bytemuck::Pod>(&self, texture: &wgpu::Texture) -> Vec<T> {
        let (size, usage) =
            ((4 * SIZE * SIZE) as u64, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * SIZE as u32),
            ..Default::default()
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.device.queue().submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();
        bytemuck::cast_slice(&buffer.get_mapped_range(..).unwrap()).to_vec()
    }
}
