//! Draws the scene on the GPU, into a picture that is kept until the scene changes.

use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    camera::{
        CompositingSpace, RenderTarget,
        visibility::{NoFrustumCulling, RenderLayers},
    },
    core_pipeline::tonemapping::Tonemapping,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
    window::{PrimaryWindow, RequestRedraw},
};
use gloaming_scene::Scene;

use super::Interface;

const SHADER: Handle<Shader> = uuid_handle!("5b0f6f0e-6c0b-4d3a-9a57-0c8f3f1d27a4");
/// Bevy takes more than one frame to get new assets on to the GPU and into a draw.
const FRAMES_TO_SETTLE: u8 = 3;

pub struct LandscapePlugin;

impl Plugin for LandscapePlugin {
    fn build(&self, app: &mut App) {
        let shader = Shader::from_wgsl(include_str!("landscape.wgsl"), "landscape.wgsl");
        app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a UUID is always valid");
        app.add_plugins(Material2dPlugin::<Tones>::default()).add_systems(Startup, set_up).add_systems(Update, redraw);
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Tones {
    #[texture(0)]
    #[sampler(1)]
    atlas: Handle<Image>,
    #[texture(2)]
    colours: Handle<Image>,
}

impl Material2d for Tones {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

#[derive(Resource)]
pub struct Landscape {
    pub picture: Handle<Image>,
    mesh: Handle<Mesh>,
    material: Handle<Tones>,
    /// Which of the interface's loads of art is on the GPU.
    art_serial: u32,
    drawn: Option<Scene>,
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
    let material = materials.add(Tones { atlas: default(), colours: default() });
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
    commands.insert_resource(Landscape { picture, mesh, material, art_serial: 0, drawn: None, unsettled_frames: 0 });
}

fn target([width, height]: [u32; 2]) -> Image {
    Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None)
}

/// Not an sRGB format: the shader wants the bytes as they are.
fn texture(pixels: &image::RgbaImage) -> Image {
    let size = Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, pixels.to_vec(), TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD)
}

fn mesh(scene: &Scene, atlas: &image::RgbaImage) -> Mesh {
    let corners = |[left, top, right, bottom]: [f32; 4]| [[left, top], [left, bottom], [right, bottom], [right, top]];
    let ([width, height], quads) = (scene.size.map(|side| side as f32), scene.quads.iter());
    let positions =
        quads.clone().flat_map(|quad| corners(quad.target)).map(|[x, y]| [x - width / 2.0, height / 2.0 - y, 0.0]);
    let uvs = quads
        .clone()
        .flat_map(|quad| corners(quad.source))
        .map(|[u, v]| [u / atlas.width() as f32, v / atlas.height() as f32]);
    let rows = quads.flat_map(|quad| [[quad.row as f32, 0.0, 0.0, 1.0]; 4]);
    let indices = (0..scene.quads.len() as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(positions))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(uvs))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(rows))
        .with_inserted_indices(Indices::U32(indices.collect()))
}

type GpuAssets<'w> = (ResMut<'w, Assets<Image>>, ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<Tones>>);

fn redraw(
    mut interface: NonSendMut<Interface>,
    mut landscape: ResMut<Landscape>,
    mut camera: Single<&mut Camera, With<LandscapeCamera>>,
    mut redraws: MessageWriter<RequestRedraw>,
    window: Single<&Window, With<PrimaryWindow>>,
    (mut images, mut meshes, mut materials): GpuAssets,
) -> Result {
    let scene = interface.scene([window.physical_width().max(1), window.physical_height().max(1)]);
    let (drawn, new_art) = (landscape.drawn.as_ref(), landscape.art_serial != interface.art_serial);
    if new_art || drawn != Some(&scene) {
        if drawn.is_none_or(|drawn| drawn.size != scene.size) {
            images.insert(&landscape.picture, target(scene.size))?;
        }
        if new_art || drawn.is_none_or(|drawn| drawn.colours != scene.colours) {
            let mut material = materials.get_mut(&landscape.material).ok_or("the landscape has lost its material")?;
            material.colours = images.add(texture(&scene.colours.0));
            if new_art {
                material.atlas = images.add(texture(&interface.art.atlas.pixels));
            }
        }
        meshes.insert(&landscape.mesh, mesh(&scene, &interface.art.atlas.pixels))?;
        (landscape.art_serial, landscape.drawn, landscape.unsettled_frames) =
            (interface.art_serial, Some(scene), FRAMES_TO_SETTLE);
    }
    camera.is_active = landscape.unsettled_frames > 0;
    if camera.is_active {
        landscape.unsettled_frames -= 1;
        redraws.write(RequestRedraw);
    }
    Ok(())
}
