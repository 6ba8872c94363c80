//! The engine's regions in real numbers, forward and backward.

use shisan::{
    Colour,
    internals::{
        Tiling,
        features::{REGION, REGION_BIAS, REGION_DIVISOR, REGION_STEPS},
    },
};

use super::{
    layer::{apply, apply_back},
    rows::{
        Half, Row, ZERO, add_scaled, clipped_relu, clipped_relu_back, half, half_mut, relu,
        relu_back, sum_of_four,
    },
    sample::Sample,
};

/// The most that the engine's bytes hold of a region's sum.
const TOP: f32 = u8::MAX as f32 / REGION_STEPS as f32;
const SCALE: f32 = 1.0 / REGION_DIVISOR as f32;

struct Region {
    tiles: [usize; 4],
    sums: Row,
    units: Row,
}

pub struct Regions {
    /// The sums of the mover's channels and of the other ones, and then the gradient along those.
    tiles: [Row; Tiling::ROOM],
    /// Those that are not empty.
    regions: Vec<Region>,
}

impl Regions {
    pub fn new() -> Self {
        Self { tiles: [ZERO; Tiling::ROOM], regions: Vec::new() }
    }

    /// The pooled units, from each cell's channels by colour.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample, channels: &[[Row; 2]], head: &[Row]) -> Row {
        let Self { tiles, regions } = self;
        tiles[..sample.tiling.tile_count()].fill(ZERO);
        for (cell, channels) in sample.cells.iter().zip(channels) {
            for (colour, side) in sample.sides() {
                let tile = half_mut(&mut tiles[usize::from(cell.tile)], side);
                add_scaled(tile, 1.0, half(&channels[colour], 0));
            }
        }
        regions.clear();
        let mut pooled = ZERO;
        sample.tiling.for_regions(
            #[inline(always)]
            |[a, b, c, d]| {
                let sums =
                    clipped_relu(sum_of_four([&tiles[a], &tiles[b], &tiles[c], &tiles[d]]), TOP);
                if sums != ZERO {
                    let mut units = head[REGION_BIAS];
                    apply(&head[REGION..], 1.0, &sums, &mut units);
                    let units = relu(units);
                    add_scaled(&mut pooled, SCALE, &units);
                    regions.push(Region { tiles: [a, b, c, d], sums, units });
                }
            },
        );
        let idle = relu(head[REGION_BIAS]);
        add_scaled(&mut pooled, -SCALE * regions.len() as f32, &idle);
        pooled
    }

    #[inline(always)]
    pub fn backward(&mut self, sample: &Sample, d_pooled: &Row, head: &[Row], d_head: &mut [Row]) {
        self.tiles[..sample.tiling.tile_count()].fill(ZERO);
        let mut d_unit = ZERO;
        add_scaled(&mut d_unit, SCALE, d_pooled);
        for region in &self.regions {
            let d_output = relu_back(&region.units, d_unit);
            add_scaled(&mut d_head[REGION_BIAS], 1.0, &d_output);
            let d_sum = apply_back(REGION, 1.0, &region.sums, &d_output, head, d_head);
            let d_sum = clipped_relu_back(&region.sums, TOP, d_sum);
            for tile in region.tiles {
                add_scaled(&mut self.tiles[tile], 1.0, &d_sum);
            }
        }
        let d_idle = relu_back(&head[REGION_BIAS], d_unit);
        add_scaled(&mut d_head[REGION_BIAS], -(self.regions.len() as f32), &d_idle);
    }

    /// After [`Self::backward`]: the gradient along the first channels of a cell on `tile`.
    #[inline(always)]
    pub fn gradient(&self, tile: u8, colour: Colour, mover: Colour) -> &Half {
        half(&self.tiles[usize::from(tile)], usize::from(colour != mover))
    }
}
