! Runs on the device, and on the host with flang's own runtime. Each routine appends its results to `out`.
module probes
    use iso_c_binding
    implicit none
    type point
        integer :: id = 7
        real :: x(2)
    end type
    type owner
        real, allocatable :: x(:)
    end type
    type counter
        integer :: n
    contains
        procedure :: add
        generic :: assignment(=) => add
    end type
    type holder
        type(counter) :: held
    end type
    real(8) :: log(1000)
    integer :: used = 0
contains
    elemental subroutine add(to, from)
        class(counter), intent(inout) :: to
        type(counter), intent(in) :: from
        to%n = to%n + from%n
    end subroutine

    subroutine note(x)
        real(8), value :: x
        used = used + 1
        log(used) = x
    end subroutine

    subroutine note_all(x)
        real(8) :: x(:)
        integer :: i
        do i = 1, size(x)
            call note(x(i))
        end do
    end subroutine

    subroutine note_texts(texts)
        character(*) :: texts(:)
        integer :: i, j
        do i = 1, size(texts)
            do j = 1, len(texts)
                call note(dble(ichar(texts(i)(j:j))))
            end do
        end do
    end subroutine

    subroutine remainders(n)
        integer :: n, i, j
        real(8) :: x(6), p(4)
        x = [5.5d0, -5.5d0, 6d0, -6d0, 1d30, -1d-30] * (n / 6)
        p = [2d0, -2d0, 0.3d0, -7d20]
        do i = 1, 6
            do j = 1, 4
                call note(mod(x(i), p(j)))
                call note(modulo(x(i), p(j)))
                call note(dble(mod(real(x(i)), real(p(j)))))
                call note(dble(modulo(real(x(i)), real(p(j)))))
            end do
        end do
    end subroutine

    subroutine numbers(n)
        integer :: n, i
        real(8) :: a(n), m(n, 3)
        integer(1) :: small(n)
        real(8), allocatable :: grown(:), table(:, :)
        do i = 1, n
            a(i) = i
            small(i) = i
            m(i, :) = [i, 10 * i, 100 * i]
        end do
        a(2:n) = a(1:n - 1)
        call note_all(a)
        a(1:n - 2) = a(3:n)
        a = a(n:1:-1)
        a(1:n:2) = a(2:n:2)
        a(n:n - 1) = a(2:1)
        call note_all(a)
        small(2:n) = small(1:n - 1)
        small(1:n:3) = 9_1
        a = small
        call note_all(a)
        m(2:n:2, 3:1:-1) = m(1:n / 2, :)
        m(1, :) = m(n, 2)
        grown = m(:, 2)
        call note_all(grown)
        grown = grown(n:2:-2)
        call note_all(grown)
        grown = 4
        call note_all(grown)
        grown = a(1:0)
        call note(dble(size(grown)))
        table = m(2:4, :)
        table = table(:, 2:)
        call note(dble(lbound(table, 2) + 10 * ubound(table, 2)))
        call note_all(table(2, :))
        where (a > 3) a = a(n:1:-1)
        call note_all(a)
    end subroutine

    subroutine others(n)
        integer :: n, i
        type(point), save :: points(6)
        character(3) :: short(n)
        character(5) :: long(n)
        character(2, 4) :: wide(n)
        character(3, 4) :: wider(n)
        character(4), allocatable :: fixed(:)
        character(:), allocatable :: free(:)
        do i = 1, n
            points(i)%id = i
            points(i)%x = 0.5 * i
            short(i) = achar(64 + i) // 'xy'
            wide(i) = char(300 + i, 4)
        end do
        points(2:n) = points(1:n - 1)
        points(1:n:2) = points(n:1:-2)
        do i = 1, n
            call note(dble(points(i)%id + points(i)%x(1)))
        end do
        long = short
        long(2:n)(2:5) = long(1:n - 1)(1:2)
        call note_texts(long)
        short = long(n:1:-1)
        fixed = short(1:2)
        free = short(2:3)
        free = long(1:2)
        call note_texts(fixed)
        call note_texts(free)
        wider = wide
        call note(dble(ichar(wider(2)(1:1)) + 1000 * ichar(wider(2)(3:3))))
    end subroutine

    subroutine norms(n)
        integer :: n, i, j
        real(8) :: a(n, 3, 2), plane(n, 2), line(3)
        real(4) :: b(n, 2), pair(2)
        do i = 1, n
            do j = 1, 3
                a(i, j, :) = [i - 2.5d0 * j, 0.1d0 * i]
            end do
            b(i, :) = [1e30 * i, 1e-30 * i]
        end do
        call note(norm2(a))
        call note(norm2(a(n:1:-2, 2, :)))
        call note(norm2(a(1:0, 1, 1)))
        call note(norm2(a(:, 1, 1) * 1d300))
        call note(norm2(a(:, 1, 1) * 1d-300, 1))
        call note(dble(norm2(b)))
        plane = norm2(a, 2)
        call note_all(plane(:, 1))
        call note_all(plane(:, 2))
        line = norm2(a(:, :, 2), 1)
        call note_all(line)
        pair = norm2(b, 1)
        call note_all(dble(pair))
    end subroutine

    ! out(1) counts the exact results, which come first, and out(2) all of them.
    subroutine probe(out, n) bind(c)
        real(c_double) :: out(1002)
        integer(c_int), value :: n
        call remainders(n)
        call numbers(n)
        call others(n)
        out(1) = used
        call norms(n)
        out(2) = used
        out(3:) = log
    end subroutine

    subroutine stops(out, n) bind(c)
        real(c_double) :: out(4)
        integer(c_int), value :: n
        type(owner), save :: owners(2)
        type(holder), save :: holders(2)
        out(1) = 1
        if (n == 0) stop
        if (n == 1) stop 'enough'
        if (n == 2) stop 'unsaid', quiet=.true.
        if (n == 3) stop 3
        if (n == 4) error stop 'wrong'
        if (n == 5) out(2) = mod(out(1), out(3))
        if (n == 6) owners(1:n - 5) = owners(2:2)
        if (n == 7) out(1:n - 4) = out(2:n - 4)
        if (n == 8) holders(1:n - 7) = holders(2:2)
        out(1) = 2
    end subroutine
end module
