//! Any bytes as the brain's input. No line may give more than one command.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lines = bytes.split(|&byte| byte == b'\n').count();
    assert!(shisan::internals::count_commands(bytes) <= lines);
});
