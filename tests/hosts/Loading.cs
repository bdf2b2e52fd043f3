// Calls the file readers before anything else, and then the core. Prints what came of each.
using System;
using Foresim;

static class Loading
{
    static void Print(Func<object> call)
    {
        try
        {
            Console.WriteLine(call());
        }
        catch (Exception error)
        {
            Console.WriteLine(error.GetType().Name);
        }
    }

    static void Main()
    {
        Print(() => Map.Read("hall.map").GetContents().Value.Width);
        Print(() => Library.StatusName(Library.Ok));
    }
}
