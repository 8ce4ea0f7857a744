//! For `bench/embedding.py`: prints the seconds that the pair search takes on the 384-dimension vectors on stdin.

use std::io::Read;

use toolvet_core::Vector;
use toolvet_core::analysis::confusion::neighbours::nearest;

fn main() -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let values: Vec<f32> = bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value)).collect();
    let vectors: Vec<Vector> = values.chunks(384).map(|row| Vector::new(row.to_vec())).collect();
    let start = std::time::Instant::now();
    std::hint::black_box(nearest(&vectors, 6));
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
