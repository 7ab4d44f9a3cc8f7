package dev.barge.store;

/** One step of a diagnosis. It writes nothing. */
public record Probe(String step, StoreCall<String> check) {}
