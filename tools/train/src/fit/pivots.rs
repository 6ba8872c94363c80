//! The engine's pivots in real numbers, forward and backward.

use shisan::internals::features::{ONE, PIVOT_CEILING, PIVOTS};

use super::{
    rows::{Row, ZERO, add_scaled, clip, where_unclipped},
    samples::Sample,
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
            *units = clip(*units, TOP);
            add_scaled(&mut pooled, 1.0, units);
        }
        pooled
    }

    #[inline(always)]
    pub fn backward(&self, sample: &Sample, by_pooled: &Row, by_head: &mut [Row]) {
        for &(pivot, row) in &sample.pivot_rows {
            let by_sum = where_unclipped(&self.0[pivot], TOP, *by_pooled);
            add_scaled(&mut by_head[PIVOTS + row], 1.0, &by_sum);
        }
    }
}
