//! Any bytes as a proof of either version. A proof that holds must start with a legal move, and
//! must still hold with other line ends.

#![no_main]

use shisan::{Verdict, internals::formats::decode, verify_proof};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(win) = verify_proof(bytes) else { return };
    assert!(matches!(win.position.judge(win.first), Ok(Verdict::Legal | Verdict::Wins)));
    let text = format!("\u{feff}{}", decode(bytes, None).unwrap().replace('\n', "\r\n"));
    let again = verify_proof(text.as_bytes()).unwrap();
    assert_eq!((again.first, again.defences), (win.first, win.defences));
});
