#[derive(Clone, Debug, Default, PartialEq)]
struct Order {
    rolls: u32,
    postcode: String,
}

impl Order {
    fn can_be_delivered(&self) -> bool {
        regex::Regex::new("^[0-9]{5}$").is_ok_and(|it| it.is_match(&self.postcode))
    }
}

fn main() {
    let order = Order { rolls: 24, postcode: std::env::args().nth(1).unwrap_or_default() };
    kitchen::oven::preheat();
    kitchen::tray::bake(&mut [order.rolls; 24], &mut [0; 48]);
    println!("{order:?}: {}", order.can_be_delivered());
}
