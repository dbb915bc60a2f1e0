/**
 * Reads what people type, and lays out what they read. Knows no server and no command. {@code
 * Times}, {@code Durations} and {@code LegalNames} read. {@code Table}, {@code Output} and {@code
 * ProgressLines} print to a {@code Terminal}, and {@code Printable} escapes what others wrote.
 */
@NullMarked
package io.basaltmq.cli.text;

import org.jspecify.annotations.NullMarked;
