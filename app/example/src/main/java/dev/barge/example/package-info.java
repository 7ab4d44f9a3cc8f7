/** A program that uses the Java API. */
@NullMarked
package dev.barge.example;

import org.jspecify.annotations.NullMarked;
