//! Draws the scene, on the GPU or in software, into a picture that is kept until the scene changes.

use std::time::Duration;

use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    camera::{
        CompositingSpace, RenderTarget,
        visibility::{NoFrustumCulling, RenderLayers},
    },
    core_pipeline::tonemapping::Tonemapping,
    mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology},
    prelude::*,
    render::render_resource::{
        AsBindGroup, BlendState, Extent3d, RenderPipelineDescriptor, SpecializedMeshPipelineError, TextureDimension,
        TextureFormat,
    },
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
    window::{PrimaryWindow, RequestRedraw},
    winit::{UpdateMode, WinitSettings},
};
use gloaming_scene::{Blend, Palette, Scene, corners};

use super::{Interface, Workshop, options::Renderer, retouch::Retouches};

const SHADER: Handle<Shader> = uuid_handle!("5b0f6f0e-6c0b-4d3a-9a57-0c8f3f1d27a4");
/// Bevy takes more than one frame to get new assets on to the GPU and into a draw.
const FRAMES_TO_SETTLE: u8 = 3;
/// The time between frames while only the weather moves, and while nothing does.
const AMBIENT_FRAME: Duration = Duration::from_millis(40);
const STILL_FRAME: Duration = Duration::from_secs(60);

pub struct LandscapePlugin;

impl Plugin for LandscapePlugin {
    fn build(&self, app: &mut App) {
        let shader = Shader::from_wgsl(include_str!("landscape.wgsl"), "landscape.wgsl");
        app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a UUID is always valid");
        app.add_plugins((Material2dPlugin::<Tones>::default(), Retouches::default()))
            .add_systems(Startup, set_up)
            .add_systems(Update, redraw);
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
#[bind_group_data(Features)]
struct Tones {
    #[texture(0)]
    #[sampler(1)]
    atlas: Handle<Image>,
    #[texture(2)]
    colours: Handle<Image>,
    features: Features,
}

/// What the shader is compiled with.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Features {
    additive: bool,
}

impl From<&Tones> for Features {
    fn from(material: &Tones) -> Self {
        material.features
    }
}

impl Material2d for Tones {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        pipeline: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(fragment) = &mut pipeline.fragment {
            fragment.shader_defs.extend(key.bind_group_data.additive.then(|| "ADDITIVE".into()));
            // With this, an additive quad is one that hides nothing, and both kinds go in one draw.
            fragment
                .targets
                .iter_mut()
                .flatten()
                .for_each(|target| target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        }
        Ok(())
    }
}

#[derive(Resource)]
pub struct Landscape {
    pub picture: Handle<Image>,
    mesh: Handle<Mesh>,
    material: Handle<Tones>,
    /// Which of the interface's loads of art is on the GPU.
    art_serial: u32,
    drawn: Option<(Scene, Renderer)>,
    palette: Option<Palette>,
    unsettled_frames: u8,
}

#[derive(Component)]
struct LandscapeCamera;

fn set_up(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    meshes: Res<Assets<Mesh>>,
    mut materials: ResMut<Assets<Tones>>,
) {
    let (picture, mesh) = (images.add(target([1, 1])), meshes.reserve_handle());
    let material = materials.add(Tones { atlas: default(), colours: default(), features: default() });
    let layer = RenderLayers::layer(1);
    commands.spawn((Mesh2d(mesh.clone()), MeshMaterial2d(material.clone()), NoFrustumCulling, layer.clone()));
    let (camera, into) = (Camera { order: -1, ..default() }, RenderTarget::Image(picture.clone().into()));
    commands.spawn((
        LandscapeCamera,
        Camera2d,
        camera,
        into,
        CompositingSpace::Srgb,
        Msaa::Off,
        Tonemapping::None,
        layer,
    ));
    commands.insert_resource(Landscape {
        picture,
        mesh,
        material,
        art_serial: 0,
        drawn: None,
        palette: None,
        unsettled_frames: 0,
    });
}

fn target([width, height]: [u32; 2]) -> Image {
    Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None)
}

fn texture(pixels: &image::RgbaImage, format: TextureFormat) -> Image {
    let size = Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, pixels.to_vec(), format, RenderAssetUsages::RENDER_WORLD)
}

fn mesh(scene: &Scene, atlas: &image::RgbaImage) -> Mesh {
    let ([width, height], quads) = (scene.size.map(|side| side as f32), scene.quads.iter());
    let positions = quads.clone().flat_map(|quad| quad.corners).map(|[x, y]| [x - width / 2.0, height / 2.0 - y, 0.0]);
    let uvs = quads
        .clone()
        .flat_map(|quad| corners(quad.source))
        .map(|[u, v]| [u / atlas.width() as f32, v / atlas.height() as f32]);
    let rows = quads.flat_map(|quad| [[quad.row as f32, f32::from(quad.blend == Blend::Add), 0.0, 1.0]; 4]);
    let indices = (0..scene.quads.len() as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(positions))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(uvs))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(rows))
        .with_inserted_indices(Indices::U32(indices.collect()))
}

type GpuAssets<'w> =
    (ResMut<'w, Assets<Image>>, ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<Tones>>, Res<'w, Retouches>);

fn redraw(
    mut interface: NonSendMut<Interface>,
    mut landscape: ResMut<Landscape>,
    mut camera: Single<&mut Camera, With<LandscapeCamera>>,
    mut redraws: MessageWriter<RequestRedraw>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut pace: ResMut<WinitSettings>,
    (workshop, mut assets): (NonSend<Workshop>, GpuAssets),
) -> Result {
    if workshop.is_shown {
        camera.is_active = false;
        let mode = UpdateMode::reactive_low_power(STILL_FRAME);
        *pace = WinitSettings { focused_mode: mode, unfocused_mode: mode };
        return Ok(());
    }
    let (is_gliding, renderer) = (interface.is_gliding(), interface.options.renderer);
    let next = (interface.scene([window.physical_width().max(1), window.physical_height().max(1)]), renderer);
    let keeps_moving = next.0.moves && !interface.options.reduced_motion;
    if landscape.art_serial != interface.art_serial || landscape.drawn.as_ref() != Some(&next) {
        let picture = match renderer {
            Renderer::Gpu => landscape.upload(&next.0, &mut interface, &mut assets).map(|()| None)?,
            Renderer::Software => Some(gloaming_scene::render(&next.0, &interface.art.atlas)),
            Renderer::Palette => {
                landscape.palette.take_if(|palette| palette.source != next.0.colours && !is_gliding);
                let palette = landscape.palette.get_or_insert_with(|| Palette::new(&next.0.colours));
                Some(gloaming_scene::render_in_palette(&next.0, &interface.art.atlas, palette))
            }
        };
        picture
            .map(|picture| assets.0.insert(&landscape.picture, texture(&picture, TextureFormat::Rgba8UnormSrgb)))
            .transpose()?;
        (landscape.art_serial, landscape.drawn, landscape.unsettled_frames) =
            (interface.art_serial, Some(next), FRAMES_TO_SETTLE);
    }
    let is_settling = landscape.unsettled_frames > 0;
    camera.is_active = is_settling && renderer == Renderer::Gpu;
    landscape.unsettled_frames = landscape.unsettled_frames.saturating_sub(1);
    if is_gliding || (is_settling && !keeps_moving) {
        redraws.write(RequestRedraw);
    }
    let mode = UpdateMode::reactive_low_power(if keeps_moving { AMBIENT_FRAME } else { STILL_FRAME });
    // Behind another window, the weather all but stands still.
    let unfocused_mode = if keeps_moving { UpdateMode::reactive_low_power(AMBIENT_FRAME * 10) } else { mode };
    *pace = WinitSettings { focused_mode: mode, unfocused_mode };
    Ok(())
}

impl Landscape {
    fn upload(
        &self,
        scene: &Scene,
        interface: &mut Interface,
        (images, meshes, materials, retouches): &mut GpuAssets,
    ) -> Result {
        let changes = interface.atlas_changes.replace(Vec::new());
        let before = self
            .drawn
            .as_ref()
            .filter(|(_, renderer)| *renderer == Renderer::Gpu && changes.is_some())
            .map(|(scene, _)| scene);
        let features = |scene: &Scene| Features { additive: scene.quads.iter().any(|quad| quad.blend == Blend::Add) };
        if before.is_none_or(|before| before.size != scene.size) {
            images.insert(&self.picture, target(scene.size))?;
        }
        if before.is_none_or(|before| before.colours != scene.colours || features(before) != features(scene)) {
            let mut material = materials.get_mut(&self.material).ok_or("the landscape has lost its material")?;
            // Not an sRGB format: the shader wants the bytes as they are.
            (material.colours, material.features) =
                (images.add(texture(&scene.colours.0, TextureFormat::Rgba8Unorm)), features(scene));
            if before.is_none() {
                material.atlas = images.add(texture(&interface.art.atlas.pixels, TextureFormat::Rgba8Unorm));
            }
        }
        if let Some((material, changes)) = materials.get(&self.material).zip(changes).filter(|_| before.is_some()) {
            changes.into_iter().for_each(|part| retouches.add(&material.atlas, &interface.art.atlas.pixels, part));
        }
        Ok(meshes.insert(&self.mesh, mesh(scene, &interface.art.atlas.pixels))?)
    }
}
