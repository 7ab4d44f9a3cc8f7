/** The least that a Java program can do to move bytes. It shares no code with Barge. */
@NullMarked
package dev.barge.bench.floor;

import org.jspecify.annotations.NullMarked;
