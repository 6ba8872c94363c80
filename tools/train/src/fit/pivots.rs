//! The engine's pivots in real numbers, forward and backward.

use shisan::internals::features::{ONE, PIVOT_CEILING, PIVOTS};

use super::{
    rows::{Row, ZERO, add_scaled, clipped_relu, clipped_relu_back},
    sample::Sample,
};

const TOP: f32 = PIVOT_CEILING as f32 / ONE as f32;

/// By pivot.
#[derive(Default)]
pub struct PivotUnits(Vec<Row>);

impl PivotUnits {
    /// The pooled units.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample, head: &[Row]) -> Row {
        self.0.clear();
        for &(pivot, row) in &sample.pivot_rows {
            self.0.resize(self.0.len().max(pivot + 1), ZERO);
            add_scaled(&mut self.0[pivot], 1.0, &head[PIVOTS + row]);
        }
        let mut pooled = ZERO;
        for units in &mut self.0 {
            *units = clipped_relu(*units, TOP);
            add_scaled(&mut pooled, 1.0, units);
        }
        pooled
    }

    #[inline(always)]
    pub fn backward(&self, sample: &Sample, d_pooled: &Row, d_head: &mut [Row]) {
        for &(pivot, row) in &sample.pivot_rows {
            let d_sum = clipped_relu_back(&self.0[pivot], TOP, *d_pooled);
            add_scaled(&mut d_head[PIVOTS + row], 1.0, &d_sum);
        }
    }
}
