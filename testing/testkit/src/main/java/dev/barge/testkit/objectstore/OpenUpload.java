package dev.barge.testkit.objectstore;

import java.util.List;

/** A multipart upload that is neither completed nor aborted. */
public record OpenUpload(String key, String uploadId, List<Integer> partNumbers) {}
