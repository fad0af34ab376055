// Package jail confines processes with Linux's namespaces, Landlock and seccomp.
//
// Start re-executes poly as the first process of new namespaces. That init
// builds the file system from a plan, and starts commands on request. When its
// socket closes it exits, and the kernel ends every process inside.
package jail
