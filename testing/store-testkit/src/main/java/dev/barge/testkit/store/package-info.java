/** The store contract, and the places in which tests keep their files. */
@NullMarked
package dev.barge.testkit.store;

import org.jspecify.annotations.NullMarked;
