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
    rows::{Half, Row, ZERO, add_scaled, clip, half, half_mut, sum_of_four, where_unclipped},
    samples::Sample,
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

    /// The pooled units, from each spot's channels by colour.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample, channels: &[[Row; 2]], head: &[Row]) -> Row {
        let Self { tiles, regions } = self;
        tiles[..sample.tiling.tile_count()].fill(ZERO);
        for (spot, channels) in sample.spots.iter().zip(channels) {
            for (colour, side) in sample.sides() {
                let tile = half_mut(&mut tiles[usize::from(spot.tile)], side);
                add_scaled(tile, 1.0, half(&channels[colour], 0));
            }
        }
        regions.clear();
        let mut pooled = ZERO;
        sample.tiling.for_regions(
            #[inline(always)]
            |[a, b, c, d]| {
                let sums = clip(sum_of_four([&tiles[a], &tiles[b], &tiles[c], &tiles[d]]), TOP);
                if sums != ZERO {
                    let mut units = head[REGION_BIAS];
                    apply(&head[REGION..], 1.0, &sums, &mut units);
                    let units = clip(units, f32::MAX);
                    add_scaled(&mut pooled, SCALE, &units);
                    regions.push(Region { tiles: [a, b, c, d], sums, units });
                }
            },
        );
        let idle = clip(head[REGION_BIAS], f32::MAX);
        add_scaled(&mut pooled, -SCALE * regions.len() as f32, &idle);
        pooled
    }

    #[inline(always)]
    pub fn backward(
        &mut self,
        sample: &Sample,
        by_pooled: &Row,
        head: &[Row],
        by_head: &mut [Row],
    ) {
        self.tiles[..sample.tiling.tile_count()].fill(ZERO);
        let mut by_unit = ZERO;
        add_scaled(&mut by_unit, SCALE, by_pooled);
        for region in &self.regions {
            let by_output = where_unclipped(&region.units, f32::MAX, by_unit);
            add_scaled(&mut by_head[REGION_BIAS], 1.0, &by_output);
            let by_sum = apply_back(REGION, 1.0, &region.sums, &by_output, head, by_head);
            let by_sum = where_unclipped(&region.sums, TOP, by_sum);
            for tile in region.tiles {
                add_scaled(&mut self.tiles[tile], 1.0, &by_sum);
            }
        }
        let by_idle = where_unclipped(&head[REGION_BIAS], f32::MAX, by_unit);
        add_scaled(&mut by_head[REGION_BIAS], -(self.regions.len() as f32), &by_idle);
    }

    /// After [`Self::backward`]: the gradient along the first channels of a cell on `tile`.
    #[inline(always)]
    pub fn gradient(&self, tile: u8, colour: Colour, mover: Colour) -> &Half {
        half(&self.tiles[usize::from(tile)], usize::from(colour != mover))
    }
}
