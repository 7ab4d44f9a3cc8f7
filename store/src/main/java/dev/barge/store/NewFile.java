package dev.barge.store;

/** A file to be written. */
public record NewFile(String path, long size, Attributes attributes) {}
