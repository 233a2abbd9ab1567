//! Parses and prints a Rust file again and again, for as many seconds as it is told.

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string(&arguments[1]).unwrap();
    let start = std::time::Instant::now();
    while start.elapsed().as_secs_f64() < arguments[2].parse().unwrap() {
        let file = syn::parse_file(&text).unwrap();
        std::hint::black_box(format!("{:?}", file.clone()));
    }
}
