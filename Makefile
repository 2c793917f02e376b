IRPROOF := $(or $(CARGO_TARGET_DIR),target)/release/irproof

.PHONY: build setup demo test lint install

build: setup
	cargo build --release --locked

setup:
	@scripts/setup

# The second check is meant to fail, with status 1.
demo: build
	$(IRPROOF) check examples/pairs
	$(IRPROOF) check examples/wrong.ll; test $$? = 1

test:
	@scripts/setup --tests
	cargo test --release --locked --no-fail-fast

lint: setup
	cargo fmt --all --check
	cargo clippy --release --locked --workspace --all-targets -- -D warnings

# Into Cargo's own folder of programs, or with PREFIX=DIR into DIR/bin.
install: setup
	cargo install --path . --locked --force $(if $(PREFIX),--root "$(PREFIX)")
