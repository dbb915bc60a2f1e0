/**
 * RocketMQ's {@code mqadmin} and admin API, checked for true values. A {@code Site} is the cluster
 * under test, {@code Mqadmin} runs the stock commands in this JVM, and {@code Output} is what they
 * print. {@code CommandTableIT} holds the manual's table of commands to these tests.
 */
package io.basaltmq.compat.mqadmin;
