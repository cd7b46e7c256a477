/* Lets a program built for a Cortex-M4, on newlib, run as a Linux process under qemu-arm, whose default processor has
 * all of that one's instructions. */
    .syntax unified
    .thumb

    .macro function name
    .global \name
    .thumb_func
\name:
    .endm

    .macro linux_call name, number
    function \name
    push {r7, lr}
    movs r7, #\number
    svc #0
    pop {r7, pc}
    .endm

    linux_call _exit, 1
    linux_call _read, 3
    linux_call _write, 4
    linux_call _open, 5

    function _start
    ldr r0, [sp]
    add r1, sp, #4
    bl main
    bl exit

    function _fini
    bx lr

/* For the buffers of stdio. */
    function _sbrk
    ldr r1, =top
    ldr r2, [r1]
    add r0, r2
    str r0, [r1]
    mov r0, r2
    bx lr

    .data
top:
    .word heap
    .lcomm heap, 0x20000
