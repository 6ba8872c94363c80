//! Any bytes as the brain's input, through a whole session with its searches. Nothing may panic,
//! and no line may give more than one command.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lines = bytes.split(|&byte| byte == b'\n').count();
    assert!(shisan::internals::run_session(bytes) <= lines);
});
