// Digs a crater a few milliseconds at a time, takes it back, and bakes the level. Usage: Crater LEVEL FOLDER

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Heightforge;

static class Crater
{
    static readonly Dictionary<string, Item> Shown = new Dictionary<string, Item>();

    static int Main(string[] arguments)
    {
        var folder = Path.GetDirectoryName(Path.GetFullPath(arguments[0]));
        Func<string, byte[]> read = name =>
            File.Exists(Path.Combine(folder, name)) ? File.ReadAllBytes(Path.Combine(folder, name)) : null;
        try
        {
            using (var level = new Level(Path.GetFileName(arguments[0]), read))
            {
                CatchUp(level);
                level.Apply(@"{""terrain"": {""insert"": {""item"": {""circle"": {""radius"": 4, ""height"": -3, ""mode"": ""add""}}}}}");
                CatchUp(level);
                level.Undo();
                CatchUp(level);
                Directory.CreateDirectory(arguments[1]);
                foreach (var file in level.Bake()) File.WriteAllBytes(Path.Combine(arguments[1], file.Key), file.Value);
            }
            return 0;
        }
        catch (LevelException error)
        {
            Console.Error.WriteLine($"{error.Kind} error at line {error.Line}: {error.Message}");
            return 1;
        }
    }

    // A game would run the body of this loop once in each frame.
    static void CatchUp(Level level)
    {
        Patch patch;
        do
        {
            patch = level.Update(milliseconds: 4);
            foreach (var key in patch.Removed) Shown.Remove(key);
            foreach (var item in patch.Items) Shown[item.Key] = item;
        } while (!patch.IsDone);
        var ground = Shown.Values.Where(item => item.Group == "terrain").SelectMany(item => item.Surfaces);
        var lowest = ground.Min(surface => surface.Positions.Where((_, at) => at % 3 == 1).Min());
        Console.WriteLine($"The middle is at {level.HeightAt(0, 0)} m, and the lowest vertex at {lowest} m");
    }
}
