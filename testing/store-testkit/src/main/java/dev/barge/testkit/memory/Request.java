package dev.barge.testkit.memory;

/** A request that a store was sent, whether or not it succeeded. */
public record Request(Operation operation, String path) {}
