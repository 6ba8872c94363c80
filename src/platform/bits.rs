/// The places of a byte's set bits, lowest first, and how many there are. Copying all eight places
/// and then moving on by that many lists the bits without a branch.
#[inline(always)]
pub fn bit_places(byte: u8) -> ([u16; 8], usize) {
    static PLACES: [[u16; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut byte = 0;
        while byte < table.len() {
            let (mut left, mut count) = (byte, 0);
            while left != 0 {
                table[byte][count] = left.trailing_zeros() as u16;
                (left, count) = (left & (left - 1), count + 1);
            }
            byte += 1;
        }
        table
    };
    (PLACES[usize::from(byte)], byte.count_ones() as usize)
}
