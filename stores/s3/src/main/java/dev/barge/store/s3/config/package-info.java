/** A bucket's settings, and the endpoint and options that follow from them. */
@NullMarked
package dev.barge.store.s3.config;

import org.jspecify.annotations.NullMarked;
